#include "ops/support/axes.h"

#include "ops/support/checks.h"
#include "ops/support/inspection.h"

namespace lx::ops {

int64_t checked_axis(int64_t axis, const Dims& shape) {
  const int64_t rank = shape.size();
  if (axis < -rank || axis >= rank) {
    fail(Status::out_of_range, "axis is ", axis, ", but shape ", shape, " has ", rank,
         rank == 1 ? " axis" : " axes");
  }
  return axis < 0 ? axis + rank : axis;
}

Dims checked_axes(const Dims& axes, const Dims& shape) {
  Dims checked;
  for (const int64_t given : axes) {
    const int64_t axis = checked_axis(given, shape);
    if (checked.contains(axis))
      fail(Status::invalid_argument, "axes ", axes, " name axis ", axis, " twice");
    checked.push_back(axis);
  }
  return checked;
}

Dims other_axes(const Dims& axes, int64_t rank) {
  Dims others;
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (!axes.contains(axis)) others.push_back(axis);
  }
  return others;
}

Dims reduced_axes(const std::optional<Dims>& axis, const Dims& shape) {
  Dims axes = axis ? checked_axes(*axis, shape) : Dims::counting(0, shape.size());
  std::ranges::sort(axes);
  return axes;
}

Dims collapsed_shape(const std::optional<Dims>& axis, const Dims& shape) {
  Dims collapsed = shape;
  for (const int64_t reduced : reduced_axes(axis, shape)) collapsed[reduced] = 1;
  return collapsed;
}

Axis::Axis(const Array& x, std::optional<int64_t> axis)
    : Axis(x.shape(), axis ? checked_axis(*axis, x.shape()) : 0, axis ? 1 : x.rank()) {}

Lines Axis::lines_of(const Array& x) const {
  const int64_t depth = x.rank() - (shape_.size() - depth_);
  return Lines::along(x, Dims::counting(first_, first_ + depth));
}

int64_t Axis::checked_position(const Scalar& index, const char* name, bool may_be_end) const {
  const int128 given = index.whole().value_or(0);
  const int128 position = given < 0 ? given + length() : given;
  if (position < 0 || position >= int128{length()} + may_be_end) {
    fail(Status::out_of_range, name, " names position ", index, ", but ", *this);
  }
  return static_cast<int64_t>(position);
}

bool Axis::check_positions(const Array& indices, const char* name, bool may_be_end) const {
  check_holds_integers(indices, name);
  if (indices.size() == 0) return false;
  checked_position(highest_of(indices), name, may_be_end);
  if (kind_of(indices.dtype()) == Kind::unsigned_integer) return false;
  const Scalar lowest = lowest_of(indices);
  checked_position(lowest, name, may_be_end);
  return lowest.real() < 0;
}

Progression Axis::positions(const Range& range) const {
  const int64_t step = range.step.value_or(1);
  if (step == 0) fail(Status::invalid_argument, "the step of a range is 0");
  const int64_t low = step > 0 ? 0 : -1;
  const int64_t high = length() + low;
  const auto bound = [&](std::optional<int64_t> given, int64_t by_default) {
    return given ? std::clamp(*given < 0 ? *given + length() : *given, low, high) : by_default;
  };
  const int64_t start = bound(range.start, step > 0 ? low : high);
  const int64_t stop = bound(range.stop, step > 0 ? high : low);
  const int64_t distance = step > 0 ? stop - start : start - stop;
  return {start, step, distance > 0 ? ceil_div(distance, std::abs(step)) : 0};
}

std::string to_text(const Axis& axis) {
  const Dims axes = Dims::counting(axis.first_, axis.first_ + axis.depth_);
  const std::string part = axes.size() == 1 ? "axis " + lx::to_text(axis.first_) + " of " : "";
  return part + "shape " + lx::to_text(axis.shape_) + " has " + lx::to_text(axis.length()) +
         (axis.length() == 1 ? " element" : " elements");
}

}  // namespace lx::ops
