#include "grad/gradients.h"

#include "exec/devices.h"
#include "ops/axes.h"
#include "ops/operators.h"

namespace lx::grad {

using namespace ops;

Array zeros_for(const Outline& outline) {
  return zeros(outline.shape, outline.dtype, Order::row_major, outline.device, {});
}

Array constant(double value, const Outline& outline) {
  const Array one = full({}, Scalar(value), outline.dtype, Order::row_major, outline.device, {});
  return broadcast_to(one, outline.shape);
}

Array unrepeated(const Array& x) {
  Dims shape = x.shape();
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (x.strides()[axis] == 0) shape[axis] = std::min<int64_t>(shape[axis], 1);
  }
  return shape == x.shape() ? x : x.view(0, shape, x.strides());
}

Array converted(const Array& x, DType dtype) {
  return x.dtype() == dtype ? x : broadcast_to(astype(unrepeated(x), dtype, {}), x.shape());
}

Array scaled(const Array& x, double factor) {
  return broadcast_to(multiply(unrepeated(x), Scalar(factor), {}), x.shape());
}

Array unpermuted(const Array& x, const Dims& axes) {
  Dims inverse = axes;
  for (int64_t place = 0; place < axes.size(); ++place) inverse[axes[place]] = place;
  return permuted(x, inverse);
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

Array conformed(const Array& g, const Outline& input) {
  return broadcast_to(converted(summed_to(g, input.shape, input.dtype), input.dtype), input.shape);
}

void Accumulator::add(Array g) {
  // A long sum would saturate in half precision, and a short one is not worth twice the memory.
  constexpr int64_t short_sum = 3;
  const auto is_spare = [](const Array& x) { return x.is_sole_owner() && !x.read_only(); };
  if (!total_) {
    total_ = std::move(g);
    return;
  }
  if (++terms_ == short_sum) total_ = converted(*total_, unhalved(g.dtype()));
  if (is_spare(*total_)) {
    total_ = ops::add(*total_, g, total_);
  } else if (is_spare(g) && g.dtype() == total_->dtype()) {
    total_ = ops::add(*total_, g, g);
  } else {
    total_ = broadcast_to(ops::add(unrepeated(*total_), unrepeated(g), {}), g.shape());
  }
}

std::optional<Array> Accumulator::total(DType dtype) const {
  return total_ ? std::optional(converted(*total_, dtype)) : std::nullopt;
}

Array unreduced(const Array& result, const Dims& shape, const std::optional<Dims>& axis) {
  return reshape(result, collapsed_shape(axis, shape), Order::row_major, false);
}

Array by_lines(const Array& x, const std::optional<Dims>& axis,
               FunctionRef<Array(const Slab&)> gradient_of) {
  constexpr int64_t long_line = 256;
  const Dims reduced = reduced_axes(axis, x.shape());
  const int64_t length = x.shape().pick(reduced).product();
  if (length >= long_line || x.size() <= slab_elements(x.device()))
    return gradient_of({Dims::filled(x.rank(), 0), x.shape(), 0});
  Array gradient = allocate(x.shape(), x.dtype(), x.device(), x.axis_order());
  for_each_slab_of_lines(
      x, reduced, [&](const Slab& slab) { assign(slab.of(gradient), {}, gradient_of(slab)); });
  return gradient;
}

}  // namespace lx::grad
