// The two sides of an operator of R's Ops group, and the groups' functions on them.
#pragma once

#include "elements.h"

namespace longaxis {

/// On one device, and recycled as base R would. One of the two is an array.
Operands conformed(SEXP e1, SEXP e2);

/// Fails if 64-bit data would be rounded on its way into a computation with doubles.
void check_wide_data(const Operands& operands);

// ---- arithmetic.cpp ----

Typed arithmetic(char symbol, const char* kernel, const Operands& operands);

/// `%/%` and `%%`.
Typed whole_division(const char* symbol, const char* kernel, const Operands& operands);

/// `estimates` is the same computation in float64. A wrap leaves it out by a multiple of 2^64.
lx_array overflow_mask(lx_array values, lx_array estimates);

// ---- comparisons.cpp ----

Typed comparison(const char* kernel, const Operands& operands);

/// `&` or `|`.
Typed logic(bool is_or, const Operands& operands);

// ---- joining.cpp ----

/// As c() would give it.
Type joined_type(const Typed* parts, R_xlen_t count);

// ---- math.cpp ----

/// The kernel for R's function `name`, in float64.
Typed of_doubles(const char* name, const char* kernel, const Operands& operands);

}  // namespace longaxis
