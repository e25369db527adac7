#pragma once

#include <cstdint>

#include "array/views.h"
#include "runtime/function_ref.h"

namespace lx {

/// The index of a row-major position.
Dims unraveled(int64_t position, const Dims& shape);
int64_t raveled(const Dims& index, const Dims& shape);

/// Consecutive positions along each axis of a shape.
struct Box {
  Dims start;
  Dims shape;

  static Box whole(const Dims& shape) { return {Dims::filled(shape.size(), 0), shape}; }

  /// Its part of an array of the same rank. An axis of extent 1 is left to broadcast.
  Array of(const Array& x) const;
  Lines of(const Lines& lines) const { return {of(lines.array), lines.depth}; }
  /// For a box of their batch shape: those lines, whole.
  Lines lines_of(const Lines& lines) const;

  Box first(int64_t axes) const { return {start.first(axes), shape.first(axes)}; }
  Box from(int64_t axis) const { return {start.from(axis), shape.from(axis)}; }
  friend Box operator+(const Box& a, const Box& b) {
    return {a.start + b.start, a.shape + b.shape};
  }

  /// The index, in the shape around the box, of a row-major position within it.
  Dims index_at(int64_t own_position) const;
  /// The same as a row-major position.
  int64_t position_in(const Dims& around, int64_t own_position) const {
    return raveled(index_at(own_position), around);
  }
  /// Whether it has the last element of the shape around it.
  bool ends(const Dims& around) const {
    return position_in(around, shape.product() - 1) == around.product() - 1;
  }
};

/// Cuts a shape with elements into boxes of at most `box_shape`, which come as the elements of the
/// layout `axis_order` would.
void for_each_box(const Dims& shape, const Dims& box_shape, const Dims& axis_order,
                  FunctionRef<void(const Box&)> visit);

}  // namespace lx
