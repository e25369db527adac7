// Matrix products, which are of doubles as base R's are.
#include <cinttypes>

#include "array.h"
#include "elements.h"
#include "routines.h"

namespace longaxis {
namespace {

Typed as_factor(SEXP value, const char* name) {
  return is_array(value) ? for_one_pass(array_of(value, name)) : as_operand(value, name);
}

bool is_matrix(const Typed& x) { return shape_of(x.handle).count == 2; }

/// A vector is a row or a column, whichever conforms, as in base R.
void make_matrices(Typed& x, Typed& y) {
  const auto orient = [](Typed& vector, bool as_row) {
    const lx_dim_t size = size_of(vector.handle);
    vector.handle = reshaped(vector.handle, as_row ? Dims{1, size} : Dims{size, 1});
  };
  const lx_dim_t rows_of_y = is_matrix(y) ? shape_of(y.handle)[0] : size_of(y.handle);
  if (!is_matrix(x)) orient(x, size_of(x.handle) == rows_of_y);
  if (!is_matrix(y)) orient(y, size_of(y.handle) != shape_of(x.handle)[1]);
}

/// Transposed, so that the result is laid out by column.
lx_array double_product(lx_array x, lx_array y) {
  return mirrored(call("matmul", mirrored(y), mirrored(x), Named{"dtype", lx_int(LX_FLOAT64)}));
}

lx_array without_code(const Typed& x) {
  return x.type.is_coded() ? converted(x, doubles, "x") : x.handle;
}

lx_array product(const Typed& x, const Typed& y) {
  const Dims left = shape_of(x.handle);
  const Dims right = shape_of(y.handle);
  if (left[1] != right[0]) {
    fail(LX_INVALID_ARGUMENT,
         "x is %" PRId64 " x %" PRId64 " and y is %" PRId64 " x %" PRId64 ", which do not conform",
         left[0], left[1], right[0], right[1]);
  }
  if (is_recorded(x.handle) || is_recorded(y.handle)) {
    return double_product(without_code(x), without_code(y));
  }
  // One NA makes a whole line of the result NA, so a code may first be multiplied as a number.
  lx_array result = double_product(x.handle, y.handle);
  const auto blank = [&](const Typed& factor, lx_dim_t inner_axis) {
    if (!factor.type.is_coded()) return;
    lx_array absent = lines_with_missing(factor, Dims{inner_axis});
    call("where", call("expand_dims", absent, Dims{inner_axis}), lx_float(NA_REAL), result, result);
  };
  blank(x, 1);
  blank(y, 0);
  return result;
}

}  // namespace

SEXP multiply_matrices(SEXP x, SEXP y, bool transpose_x, bool transpose_y) {
  return intermediate(scoped([&] {
    Typed a = as_factor(x, "x");
    Typed b = as_factor(y, "y");
    const lx_device device = device_of(is_array(x) ? a.handle : b.handle);
    a.handle = moved_to(a.handle, device);
    b.handle = moved_to(b.handle, device);
    if (transpose_x && is_matrix(a)) a.handle = mirrored(a.handle);
    if (transpose_y && is_matrix(b)) b.handle = mirrored(b.handle);
    // tcrossprod() of two vectors is their outer product.
    if (transpose_y && !is_matrix(a) && !is_matrix(b)) {
      a.handle = reshaped(a.handle, {size_of(a.handle), 1});
    }
    make_matrices(a, b);
    return to_r({product(a, b), doubles});
  }));
}

}  // namespace longaxis
