// Where a view of a stored array lies among its chunks.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "math/box.h"
#include "runtime/partition.h"
#include "source/chunks.h"

namespace lx {

/// Where one axis of a view passes from one group of chunks into the next.
struct AxisCuts {
  /// The view's positions are `origin`, `origin + step` and so on along an axis of the stored
  /// array, which is cut at the multiples of `unit`. With a step of 0 it is never cut.
  int64_t origin = 0;
  int64_t step = 0;
  int64_t unit = 1;

  /// The most positions between two cuts.
  int64_t period() const;
  /// How many positions there are from this one to the next cut.
  int64_t run_from(int64_t position) const;
};

class Footprint {
 public:
  /// None unless it views a stored array, and each of its axes moves along one axis of that.
  static std::optional<Footprint> of(const Array& view);

  const Chunks& chunks() const { return *chunks_; }
  /// Whether the view is broadcast.
  bool repeats() const { return repeats_; }
  /// The index of the view's first element in the stored array.
  const Dims& origin() const { return origin_; }
  /// For each axis of the view, which of the stored array's it moves along, and by how much. The
  /// step is 0 for one that stands still.
  const Dims& own_axes() const { return own_axes_; }
  const Dims& steps() const { return steps_; }
  /// At the borders of single chunks.
  AxisCuts cuts(int64_t axis) const;
  /// The chunks that a box of the view has elements in.
  std::vector<ChunkKey> chunks_in(const Box& box) const;
  /// No fewer than those, without listing them.
  int64_t most_chunks_in(const Box& box) const;
  /// How many elements of the stored array a box of the view has, if it repeats none otherwise than
  /// by broadcasting.
  int64_t elements_in(const Box& box) const;

 private:
  /// The positions along an axis of the stored array that a box has, or some more.
  Progression positions_in(const Box& box, int64_t own_axis) const;

  const Chunks* chunks_ = nullptr;
  bool repeats_ = false;
  Dims origin_;
  Dims own_axes_;
  Dims steps_;
};

/// An axis of a view that is several axes of what it views, as after a reshape.
struct MergedAxis {
  int64_t axis;
  /// The extent of the fastest of those.
  int64_t inner;

  /// In a deferred array, or in those that it is computed from.
  static std::optional<MergedAxis> in(const Array& x);

  /// With that axis as two, which keeps the row-major order.
  Array split(const Array& x) const;
  Lines split(const Lines& x) const {
    return {split(x.array), x.depth + (is_line_axis(x) ? 1 : 0)};
  }
  bool is_line_axis(const Lines& x) const { return axis >= x.batch_rank(); }
};

/// Where to cut a view so that its parts have a MergedAxis or none: one axis, and the positions on
/// it that are whole rows of what it views. That is for a slice of a reshaped array.
std::optional<std::pair<int64_t, Span>> whole_rows_in(const Array& x);

/// What x is, or is computed from element for element, as far as that reads chunks.
std::vector<Array> leaves_with_chunks(const Array& x);

}  // namespace lx
