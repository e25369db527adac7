// Checks of axes and of positions on them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "array/views.h"
#include "ops/support/arguments.h"

namespace lx::ops {

/// Counted from the first axis.
int64_t checked_axis(int64_t axis, const Dims& shape);
/// The same for distinct axes, in the order given.
Dims checked_axes(const Dims& axes, const Dims& shape);
/// Of the axes below `rank`, those that are not among `axes`, in order.
Dims other_axes(const Dims& axes, int64_t rank);

/// Those that a reduction takes away, in order, and the shape with each of them at extent 1.
Dims reduced_axes(const std::optional<Dims>& axis, const Dims& shape);
Dims collapsed_shape(const std::optional<Dims>& axis, const Dims& shape);

/// What an operator works along: one axis of an array, or several neighbours taken flat.
class Axis {
 public:
  /// With no axis, the whole array.
  Axis(const Array& x, std::optional<int64_t> axis);
  static Axis leading(const Array& x, int64_t depth) { return {x.shape(), 0, depth}; }

  int64_t first() const { return first_; }
  int64_t length() const { return shape_.from(first_).first(depth_).product(); }

  /// The array's shape with `line` in this axis's place.
  Dims shape_with(const Dims& line) const {
    return shape_.first(first_) + line + shape_.from(first_ + depth_);
  }
  /// For the array itself, or any whose shape came from `shape_with`.
  Lines lines_of(const Array& x) const;

  /// Counted from the start. `name` is the argument that it came in.
  int64_t checked_position(const Scalar& index, const char* name, bool may_be_end = false) const;
  /// Refuses an array that holds anything `checked_position` would. True if some are negative.
  bool check_positions(const Array& indices, const char* name, bool may_be_end = false) const;
  Progression positions(const Range& range) const;

  /// Such as "axis 1 of shape (3, 10) has 10 elements".
  friend std::string to_text(const Axis& axis);

 private:
  Axis(const Dims& shape, int64_t first, int64_t depth)
      : shape_(shape), first_(first), depth_(depth) {}

  Dims shape_;
  int64_t first_;
  int64_t depth_;
};

}  // namespace lx::ops
