#include "grad/picks.h"

#include "grad/gradients.h"
#include "ops/operators.h"
#include "ops/support/axes.h"

namespace lx::grad {

using namespace ops;

Array totals_for(const ArrayMeta& x) {
  return zeros(x.shape, DType::float64, Order::row_major, x.device, {});
}

Array taken_back(const Array& g, const ArrayMeta& x, const Array& indices,
                 std::optional<int64_t> axis) {
  const auto totalled = [&](const ArrayMeta& picked_from, const Array& positions) {
    const Array totals = totals_for(picked_from);
    scatter_add(totals, positions, g, axis, false);
    return converted(totals, x.dtype);
  };
  if (!are_few(g, x)) return totalled(x, indices);
  Array gradient = zeros_for(x);
  if (g.size() == 0) return gradient;
  const Axis along(gradient, axis);
  const auto [distinct, places] = unique_inverse(
      remainder(astype(indices, DType::int64, {}), Scalar(along.length()), {}), {}, {});
  ArrayMeta picked = x;
  picked.shape = along.shape_with({distinct.size()});
  scatter(gradient, distinct, totalled(picked, places), axis);
  return gradient;
}

}  // namespace lx::grad
