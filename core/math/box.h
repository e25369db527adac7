#pragma once

#include <cstdint>

#include "array/views.h"

namespace lx {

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

  /// Whether it has the last element of the shape around it.
  bool ends(const Dims& around) const {
    return position_in(around, shape.product() - 1) == around.product() - 1;
  }
  /// The row-major position, in the shape around the box, of one within the box.
  int64_t position_in(const Dims& around, int64_t own_position) const;
};

/// The index of a row-major position.
Dims unraveled(int64_t position, const Dims& shape);
int64_t raveled(const Dims& index, const Dims& shape);

}  // namespace lx
