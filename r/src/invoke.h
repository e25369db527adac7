// Runs an operator by name, on a list of R's values.
#pragma once

#include "library.h"

namespace longaxis {

lx_argument* to_arguments(SEXP list);

/// The results are temporaries.
lx_status try_to_invoke(const char* name, const lx_argument* arguments, R_xlen_t count,
                        lx_arrays& results);

/// The array among some arguments that `result` is a view of, or NULL.
SEXP source_of(lx_array result, SEXP arguments);

}  // namespace longaxis
