// What R calls besides the functions of longaxis.h. SWIG wraps both.
#pragma once

#include "bridge.h"

namespace longaxis {

/// Runs an operator on a list of arguments, and gives a list of results.
SEXP invoke(const char* name, SEXP arguments);

SEXP free_array(SEXP x);

/// Whether the first element of `part` lies among those of x.
SEXP starts_within(lx_array part, lx_array x);

/// Copies part of an R vector into a 1-d array of the dtype that R stores it as.
SEXP from_vector(SEXP values, lx_dim_t offset, lx_dim_t count);

/// Copies a CPU array, by column, into an R vector. A dtype of bool stands for R's logicals.
SEXP to_vector(lx_array x, lx_dtype dtype);

SEXP read_bytes(lx_array x, lx_dim_t offset, lx_dim_t count);
SEXP write_bytes(lx_array x, lx_dim_t offset, SEXP bytes);

/// Whether a vector computes its elements on demand, as a:b does.
SEXP is_lazy(SEXP values);

/// Whether the numbers are first, first + step, and so on. It expands no vector.
SEXP has_step(SEXP values, lx_dim_t first, lx_dim_t step);

SEXP describe_device(lx_device device);
SEXP load_all(const char* path, lx_load_mode mode);
SEXP save_all(const char* path, SEXP arrays, bool compress, lx_metadata metadata);
SEXP export_tensor(lx_array x, SEXP stream, bool legacy);
SEXP import_tensor(SEXP tensor);

}  // namespace longaxis
