// The operators of the family that are made of other operators: matrix_power, matrix_norm and
// cross.
#include <limits>

#include "math/reduction.h"
#include "ops/linalg/factors.h"
#include "ops/linalg/stacks.h"
#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

Array in_dtype(const Array& x, DType dtype) {
  return x.dtype() == dtype ? x : astype(x, dtype, {});
}

Array norm_along(const Array& x, const Dims& axes, double order,
                 const std::optional<Array>& out = {}) {
  return vector_norm(x, axes, false, Scalar(order), {}, out);
}

/// Each of these norms is a vector norm of some numbers of the matrix.
void find_norms(const Array& x, MatrixNormOrder order, const Array& norms) {
  using enum MatrixNormOrder;
  constexpr double largest = std::numeric_limits<double>::infinity();
  const double extreme = order == one || order == two || order == inf ? largest : -largest;
  if (order == one || order == minus_one) {
    norm_along(norm_along(x, {-2}, 1), {-1}, extreme, norms);
  } else if (order == inf || order == minus_inf) {
    norm_along(norm_along(x, {-1}, 1), {-1}, extreme, norms);
  } else {
    norm_along(singular_values(x, norms.dtype()), {-1}, order == nuc ? 1 : extreme, norms);
  }
}

Array triples_last(const Array& x, int64_t axis, const char* name) {
  const int64_t own = checked_axis(axis, x.shape());
  if (x.shape()[own] != 3)
    fail(Status::invalid_argument, "vectors must have 3 elements, but in ", name, ", ",
         Axis(x, own));
  return moveaxis(x, {own}, {-1});
}

}  // namespace

Array matrix_power(const Array& x, int64_t n) {
  const MatrixStack matrices = MatrixStack::of_squares(x);
  Array result = n < 0 ? inv(x) : allocate(x.shape(), x.dtype(), x.device());
  if (n == -1 || result.size() == 0) return result;
  if (n == 0) {
    const Array identity =
        eye(matrices.rows, {}, 0, x.dtype(), Order::row_major, x.device(), std::nullopt);
    return copy(broadcast(identity, x.shape(), "x"), Order::row_major, result);
  }
  const auto times = [](const Array& a, const Array& b) { return matmul(a, b, {}, {}); };
  const int64_t elements = matrices.rows * matrices.columns;
  for_each_slab_of_matrices(matrices.stack, elements, x.device(), [&](const Box& box) {
    const Array base = in_dtype(matrices_in(box, n < 0 ? result : x), unhalved(result.dtype()));
    backend(result).copy(by_squaring(base, magnitude_of(n), times), matrices_in(box, result));
  });
  return result;
}

Array matrix_norm(const Array& x, bool keepdims, MatrixNormOrder ord) {
  const MatrixStack matrices = MatrixStack::of(x);
  const Array norms = allocate(matrices.stack, statistic_dtype(x.dtype()), x.device());
  if (ord == MatrixNormOrder::fro) {
    norm_along(x, {-2, -1}, 2, norms);
  } else {
    for_each_slab_of_matrices(
        matrices.stack, matrices.rows * matrices.columns, x.device(),
        [&](const Box& box) { find_norms(matrices_in(box, x), ord, box.of(norms)); });
  }
  return keepdims ? as_matrices(norms) : norms;
}

Array cross(const Array& a, const Array& b, int64_t axis) {
  const Array left = triples_last(a, axis, "a");
  const Array right = triples_last(b, axis, "b");
  const Dims shape = broadcast_shapes(left.shape(), right.shape());
  const Array result = allocate(shape, promote(a.dtype(), b.dtype()), a.device());
  const int64_t last = shape.size() - 1;
  for_each_flat_slab(shape.first(last), matrices_per_slab(3, a.device()), [&](const Slab& slab) {
    const auto part_of = [&](const Array& x) {
      const Array part = slab.extended({}, {3}).of(broadcast(x, shape, "a"));
      return in_dtype(part, unhalved(result.dtype()));
    };
    const Array u = part_of(left);
    const Array v = part_of(right);
    const auto product = [&](int64_t i, int64_t j) {
      return multiply(picked(u, last, i % 3), picked(v, last, j % 3), {});
    };
    for (int64_t i = 0; i < 3; ++i)
      subtract(product(i + 1, i + 2), product(i + 2, i + 1), slab.of(picked(result, last, i)));
  });
  return moveaxis(result, {-1}, {axis});
}

}  // namespace lx::ops
