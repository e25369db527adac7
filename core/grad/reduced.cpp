#include "grad/reduced.h"

#include "backend/devices.h"
#include "ops/operators.h"
#include "ops/support/axes.h"

namespace lx::grad {

using namespace ops;

Array unreduced(const Array& result, const Dims& shape, const std::optional<Dims>& axis) {
  return reshape(result, collapsed_shape(axis, shape), Order::row_major, false);
}

Array by_lines(const Array& x, const std::optional<Dims>& axis,
               FunctionRef<Array(const Slab&)> gradient_of) {
  constexpr int64_t long_line = 256;
  const Dims reduced = reduced_axes(axis, x.shape());
  const int64_t length = x.shape().pick(reduced).product();
  if (length >= long_line || x.size() <= slab_elements(x.device()))
    return gradient_of({Box::whole(x.shape()), 0});
  Array gradient = allocate(x.shape(), x.dtype(), x.device(), x.axis_order());
  for_each_slab_of_lines(
      x, reduced, [&](const Slab& slab) { assign(slab.of(gradient), {}, gradient_of(slab)); });
  return gradient;
}

ArrayMeta totals_of(const Array& x, const std::optional<Dims>& axis) {
  ArrayMeta totals(x);
  totals.dtype = DType::float64;
  totals.shape = collapsed_shape(axis, x.shape());
  return totals;
}

Array Reduced::count() const {
  const ArrayMeta counts = totals_of(x, axis);
  if (skip) return evaluate(counts, Presence(x.dtype(), *skip), x);
  const int64_t length = x.shape().pick(reduced_axes(axis, x.shape())).product();
  return unrepeated(constant(static_cast<double>(length), counts));
}

}  // namespace lx::grad
