#include "grad/summed_matmul.h"

#include <algorithm>

#include "grad/gradients.h"
#include "ops/operators.h"
#include "ops/support/slabs.h"

namespace lx::grad {

Array summed_matmul(const Array& left, const Array& right, const ArrayMeta& x) {
  using namespace ops;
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

}  // namespace lx::grad
