// How work on stored arrays is cut, so that each chunk is decoded once: into boxes of a few whole
// chunks. The chunks of a box are decoded on all cores, and held while an ordinary driver works on
// it. Boxes depend on shapes and chunks alone, and never on the threads or the budget.
//
//   ChunkWalk({&x}).run([&](const Box& box) { copy(box.of(x), box.of(out)); });
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "runtime/function_ref.h"
#include "runtime/partition.h"
#include "source/footprint.h"

namespace lx {

/// What a primitive needs of its boxes.
struct BoxWishes {
  /// These are never cut.
  Dims whole = {};
  /// A box has a single chunk along these.
  Dims single = {};
  /// It grows along these before the others.
  Dims long_axes = {};
};

class ChunkWalk {
 public:
  /// For operands of one shape, with elements. A view that has no footprint is read as it comes,
  /// and refused if that would take for ever.
  explicit ChunkWalk(std::initializer_list<const Array*> operands, const BoxWishes& wishes = {});

  /// Whether all that x reads has a footprint.
  static bool can_follow(const Array& x);

  /// That of the largest box.
  Dims box_shape() const;
  /// The bytes that the chunks of a box take, if it starts where they do.
  int64_t box_bytes() const;
  /// The positions along an axis of the boxes that have this one.
  Span span_at(int64_t axis, int64_t position) const;
  /// Whether the chunks of a box can be held at once. Otherwise they are decoded as they are met,
  /// and may be met again after they have left the cache.
  bool boxes_fit() const;

  /// Visits each box in row-major order. It announces, and counts, one pass over the elements.
  void run(FunctionRef<void(const Box&)> visit) const;
  /// The same for the boxes that `next` gives until it gives none, which may be ahead of `visit`.
  void run(FunctionRef<std::optional<Box>()> next, FunctionRef<void(const Box&)> visit) const;

  /// Those of the first `rank` axes, in row-major order.
  Box first_box(int64_t rank) const;
  std::optional<Box> box_after(Box box) const;

 private:
  void follow_longer_chunks(const Footprint& leaf);
  void check_chunks_agree() const;
  void grow_along(int64_t axis);

  Dims shape_;
  /// These keep the chunks alive.
  std::vector<Array> leaves_;
  std::vector<Footprint> footprints_;
  std::vector<AxisCuts> cuts_;
};

}  // namespace lx
