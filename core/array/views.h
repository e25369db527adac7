// Other ways to see an array's elements. None copies, and all trust their axes and positions.
#pragma once

#include <optional>

#include "array/array.h"

namespace lx {

/// Positions start, start + step, ... on an axis.
struct Progression {
  int64_t start;
  int64_t step;
  int64_t count;
};

Array permuted(const Array& x, const Dims& axes);
/// What `permuted` made x from.
Array unpermuted(const Array& x, const Dims& axes);
Array transposed(const Array& x);
Array sliced(const Array& x, int64_t axis, Progression positions);
Array sliced(const Array& x, int64_t axis, int64_t start, int64_t stop);
/// One position of an axis, without that axis.
Array picked(const Array& x, int64_t axis, int64_t position);
Array flipped(const Array& x, const Dims& axes);

/// The shape that both broadcast to. Refuses shapes that have none.
Dims broadcast_shapes(const Dims& a, const Dims& b);
/// Refuses a shape that x does not broadcast to, calling x by `name`.
Array broadcast(const Array& x, const Dims& shape, const char* name);
/// With the axes along which x only repeats itself at extent 1.
Array unrepeated(const Array& x);

/// The same row-major sequence in a shape of the same size, if strides can express it.
std::optional<Array> reshaped(const Array& x, const Dims& shape);

/// An array seen as lines that an operator works along. A line is the last `depth` axes, taken
/// flat, and the axes before them tell the lines apart.
struct Lines {
  Array array;
  int64_t depth;

  /// The lines along `axes`, in that order. The other axes keep theirs.
  static Lines along(const Array& x, const Dims& axes);

  int64_t batch_rank() const { return array.rank() - depth; }
  Dims batch_shape() const { return array.shape().first(batch_rank()); }
  Dims line_axes() const { return Dims::counting(batch_rank(), array.rank()); }
  int64_t count() const { return batch_shape().product(); }
  int64_t length() const { return array.shape().from(batch_rank()).product(); }
  DType dtype() const { return array.dtype(); }
  Lines reversed() const { return {flipped(array, line_axes()), depth}; }
  /// The first element of each line, which must have one.
  Array firsts() const { return array.view(0, batch_shape(), array.strides().first(batch_rank())); }
};

}  // namespace lx
