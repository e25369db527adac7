#include "ops/matrix_products.h"

#include <algorithm>

#include "grad/formulas.h"
#include "grad/rules.h"
#include "ops/support/slabs.h"

namespace lx::grad {

using namespace ops;

namespace {

/// left @ right, summed over the stack's axes along which `x` was broadcast, and in its shape. The
/// products are never all held at once.
Array summed_matmul(const Array& left, const Array& right, const ArrayMeta& x) {
  const auto stack_of = [](const Dims& shape) {
    return shape.first(std::max<int64_t>(shape.size() - 2, 0));
  };
  const Dims stack = broadcast_shapes(stack_of(left.shape()), stack_of(right.shape()));
  const int64_t rank = stack.size();
  const Dims kept = Dims::filled(rank - stack_of(x.shape).size(), 1) + stack_of(x.shape);
  const auto shaped = [&](const Array& y) { return reshape(y, x.shape, Order::row_major, false); };
  if (kept == stack) return shaped(matmul(left, right, x.dtype, {}));

  const auto stacked = [&](const Array& y) {
    return broadcast_to(y, stack + y.shape().from(y.rank() - 2));
  };
  const Array a = stacked(left);
  const Array b = stacked(right);
  if (kept.product() == 1) {
    const Dims axes = Dims::counting(0, rank);
    return shaped(tensordot(a, b, 0, axes + Dims{rank + 1}, axes + Dims{rank}, x.dtype, {}));
  }
  const Dims matrix{a.shape()[rank], b.shape()[rank + 1]};
  const Array total = zeros(kept + matrix, DType::float64, Order::row_major, x.device, {});
  const int64_t most = ceil_div(slab_elements(x.device), std::max<int64_t>(matrix.product(), 1));
  for_each_flat_slab(stack, most, [&](const Slab& slab) {
    const auto part_of = [&](const Array& y) {
      return slab.extended({}, y.shape().from(rank)).of(y);
    };
    const Array part = part_of(total);
    const Array products = matmul(part_of(a), part_of(b), unhalved(x.dtype), {});
    add(part, summed_to(products, part.shape(), DType::float64), part);
  });
  return shaped(converted(total, x.dtype));
}

}  // namespace

void rule(Step& step, const calls::Matmul& call) {
  const bool a_is_row = call.a.rank() == 1;
  const bool b_is_column = call.b.rank() == 1;
  const auto as_matrices = [=](Array g) {
    if (b_is_column) g = expand_dims(g, {-1});
    return a_is_row ? expand_dims(g, {-2}) : g;
  };
  step.wrt(call.a, [=, a = ArrayMeta(call.a), b = step.keep(call.b)](const Array& g) {
    return summed_matmul(as_matrices(g), b_is_column ? expand_dims(*b, {0}) : matrix_transpose(*b),
                         a);
  });
  step.wrt(call.b, [=, a = step.keep(call.a), b = ArrayMeta(call.b)](const Array& g) {
    return summed_matmul(a_is_row ? expand_dims(*a, {1}) : matrix_transpose(*a), as_matrices(g), b);
  });
}

void rule(Step& step, const calls::Tensordot& call) {
  const auto [of_a, of_b] =
      paired_axes(call.a.shape(), call.b.shape(), call.axes, call.a_axes, call.b_axes);
  // The axes that `other` gave the result start at `first`.
  const auto differentiate = [&](const Array& x, const Dims& paired, const Array& other,
                                 const Dims& other_paired, int64_t first) {
    step.wrt(x, [=, meta = ArrayMeta(x), kept = step.keep(other)](const Array& g) {
      const int64_t count = kept->rank() - paired.size();
      const Array gradient =
          tensordot(g, Lines::along(*kept, other_paired).array, 0,
                    Dims::counting(first, first + count), Dims::counting(0, count), meta.dtype, {});
      return moveaxis(gradient, Dims::counting(-paired.size(), 0), paired);
    });
  };
  differentiate(call.a, of_a, call.b, of_b, call.a.rank() - of_a.size());
  differentiate(call.b, of_b, call.a, of_a, 0);
}

void rule(Step& step, const calls::Vecdot& call) {
  const Dims axis{call.axis};
  const Dims last{-1};
  const auto differentiate = [&](const Array& x, const Array& other) {
    step.wrt(
        x, [=, meta = ArrayMeta(moveaxis(x, axis, last)), kept = step.keep(other)](const Array& g) {
          const auto times = [](const Array& weight, const Array& line) { return weight * line; };
          const Array lines = moveaxis(*kept, axis, last);
          return moveaxis(evaluate(meta, times, expand_dims(g, last), lines), last, axis);
        });
  };
  differentiate(call.a, call.b);
  differentiate(call.b, call.a);
}

void rule(Step& step, const calls::Outer& call) {
  step.wrt(call.a, [dtype = call.a.dtype(), b = step.keep(call.b)](const Array& g) {
    return matmul(g, *b, dtype, {});
  });
  step.wrt(call.b, [dtype = call.b.dtype(), a = step.keep(call.a)](const Array& g) {
    return matmul(*a, g, dtype, {});
  });
}

}  // namespace lx::grad
