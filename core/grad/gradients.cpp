#include "grad/gradients.h"

#include "ops/operators.h"

namespace lx::grad {

using namespace ops;

Array zeros_for(const ArrayMeta& meta) {
  return zeros(meta.shape, meta.dtype, Order::row_major, meta.device, {});
}

Array constant(double value, const ArrayMeta& meta) {
  const Array one = full({}, Scalar(value), meta.dtype, Order::row_major, meta.device, {});
  return broadcast_to(one, meta.shape);
}

Array converted(const Array& x, DType dtype) {
  return x.dtype() == dtype ? x : broadcast_to(astype(unrepeated(x), dtype, {}), x.shape());
}

Array scaled(const Array& x, double factor) {
  return broadcast_to(multiply(unrepeated(x), Scalar(factor), {}), x.shape());
}

Array summed_to(const Array& g, const Dims& shape, DType dtype) {
  const int64_t added = g.rank() - shape.size();
  Dims axes;
  for (int64_t axis = 0; axis < g.rank(); ++axis) {
    if (g.shape()[axis] != 1 && (axis < added || shape[axis - added] == 1)) axes.push_back(axis);
  }
  const Array total = axes.empty() ? g : sum(g, axes, dtype, true, {}, {});
  return added > 0 ? total.view(0, total.shape().from(added), total.strides().from(added)) : total;
}

Array conformed(const Array& g, const ArrayMeta& input) {
  return broadcast_to(converted(summed_to(g, input.shape, input.dtype), input.dtype), input.shape);
}

}  // namespace lx::grad
