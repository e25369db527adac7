#include "source/chunk_walk.h"

#include <algorithm>

#include "runtime/progress.h"
#include "runtime/settings.h"
#include "source/chunk_batch.h"
#include "source/chunk_cache.h"
#include "source/deferred.h"
#include "source/in_order.h"

namespace lx {
namespace {

/// Long enough to be worth a driver's plan, and short enough to stay in the L3 cache.
int64_t usual_box_bytes() { return 4 * settings().chunk_bytes; }

/// Tiny chunks take their time and room by the piece.
int64_t weight_of(const Chunks& chunks) {
  return std::max(chunks.grid.chunk_bytes(), settings().chunk_bytes / 1024);
}

}  // namespace

ChunkWalk::ChunkWalk(std::initializer_list<const Array*> operands, const BoxWishes& wishes)
    : shape_((*operands.begin())->shape()), cuts_(shape_.size()) {
  for (const Array* operand : operands) {
    for (const Array& leaf : leaves_with_chunks(*operand)) {
      const std::optional<Footprint> footprint = Footprint::of(leaf);
      if (!footprint && !can_read_in_order(leaf)) refuse_to_read_in_order(leaf);
      if (!footprint) continue;
      leaves_.push_back(leaf);
      footprints_.push_back(*footprint);
    }
  }
  if (footprints_.empty()) return;
  const Box all = Box::whole(shape_);
  const auto largest = std::ranges::max_element(
      footprints_, {}, [&](const Footprint& leaf) { return leaf.elements_in(all); });
  for (int64_t axis = 0; axis < shape_.size(); ++axis) cuts_[axis] = largest->cuts(axis);
  for (const int64_t axis : wishes.whole) cuts_[axis] = {};
  for (const Footprint& leaf : footprints_) follow_longer_chunks(leaf);

  const Dims fastest_first = leaves_[largest - footprints_.begin()].axis_order().reversed();
  for (const bool is_long : {true, false}) {
    for (const int64_t axis : fastest_first) {
      if (wishes.long_axes.contains(axis) == is_long && !wishes.single.contains(axis))
        grow_along(axis);
    }
  }
}

bool ChunkWalk::can_follow(const Array& x) {
  return std::ranges::all_of(leaves_with_chunks(x),
                             [](const Array& leaf) { return Footprint::of(leaf).has_value(); });
}

/// Chunks that straddle boxes may be decoded for each, so the longer chunks decide, within reason.
void ChunkWalk::follow_longer_chunks(const Footprint& leaf) {
  constexpr int64_t most_usual_boxes = 8;
  for (int64_t axis = 0; axis < shape_.size(); ++axis) {
    const AxisCuts longer = leaf.cuts(axis);
    if (longer.step == 0 || longer.period() <= cuts_[axis].period()) continue;
    const AxisCuts shorter = std::exchange(cuts_[axis], longer);
    if (box_bytes() > most_usual_boxes * usual_box_bytes()) cuts_[axis] = shorter;
  }
}

void ChunkWalk::grow_along(int64_t axis) {
  AxisCuts& cuts = cuts_[axis];
  const int64_t factor = std::max<int64_t>(usual_box_bytes() / box_bytes(), 1);
  if (factor >= ceil_div(shape_[axis], cuts.period()) + (cuts.origin % cuts.unit == 0 ? 0 : 1)) {
    cuts = {};
  } else {
    cuts.unit *= factor;
  }
}

Dims ChunkWalk::box_shape() const {
  Dims shape = shape_;
  for (int64_t axis = 0; axis < shape.size(); ++axis)
    shape[axis] = std::min(shape[axis], cuts_[axis].period());
  return shape;
}

int64_t ChunkWalk::box_bytes() const {
  const Dims shape = box_shape();
  int128 total = 0;
  for (const Footprint& leaf : footprints_) {
    int64_t bytes = weight_of(leaf.chunks());
    for (int64_t axis = 0; axis < shape.size(); ++axis)
      bytes = saturating_product(bytes, ceil_div(shape[axis], leaf.cuts(axis).period()));
    total += bytes;
  }
  return static_cast<int64_t>(std::min<int128>(total, INT64_MAX));
}

bool ChunkWalk::boxes_fit() const {
  return !footprints_.empty() && box_bytes() <= chunk_cache::room() / 2;
}

/// Otherwise each tile would decode its chunks anew.
void ChunkWalk::check_chunks_agree() const {
  const auto is_like_the_first = [&](const Footprint& leaf) {
    return std::ranges::all_of(Dims::counting(0, shape_.size()), [&](int64_t axis) {
      return leaf.cuts(axis).period() == footprints_.front().cuts(axis).period();
    });
  };
  const int64_t bytes = box_bytes();
  if (bytes <= 2 * usual_box_bytes() || bytes <= chunk_cache::room() / 4 * 3 ||
      std::ranges::all_of(footprints_, is_like_the_first))
    return;
  fail(
      Status::out_of_memory, "the chunks of the stored arrays lie across each other, so that ",
      bytes,
      " bytes of them are needed at once, which the limit (LONGAXIS_MEMORY_LIMIT) has no room for; "
      "save one with the chunks of the other");
}

Span ChunkWalk::span_at(int64_t axis, int64_t position) const {
  const AxisCuts& cuts = cuts_[axis];
  const AxisCuts backwards{cuts.origin + position * cuts.step, -cuts.step, cuts.unit};
  const int64_t before = std::min(backwards.run_from(0) - 1, position);
  return {position - before, before + std::min(cuts.run_from(position), shape_[axis] - position)};
}

Box ChunkWalk::first_box(int64_t rank) const {
  Box box = Box::whole(shape_.first(rank));
  for (int64_t axis = 0; axis < rank; ++axis) box.shape[axis] = span_at(axis, 0).count;
  return box;
}

std::optional<Box> ChunkWalk::box_after(Box box) const {
  for (int64_t axis = box.shape.size() - 1; axis >= 0; --axis) {
    box.start[axis] = (box.start[axis] + box.shape[axis]) % shape_[axis];
    box.shape[axis] = span_at(axis, box.start[axis]).count;
    if (box.start[axis] > 0) return box;
  }
  return std::nullopt;
}

void ChunkWalk::run(FunctionRef<void(const Box&)> visit) const {
  std::optional<Box> box = first_box(shape_.size());
  if (!box_after(*box)) return run([&] { return std::exchange(box, std::nullopt); }, visit);
  expect_work(shape_.product());
  run([&] { return box ? std::exchange(box, box_after(*box)) : std::nullopt; },
      [&](const Box& each) {
        {
          const Preparation passes;  // however many a visit makes, it counts as one
          visit(each);
        }
        checkpoint(each.shape.product());
      });
}

void ChunkWalk::run(FunctionRef<std::optional<Box>()> next,
                    FunctionRef<void(const Box&)> visit) const {
  for (const Footprint& leaf : footprints_) leaf.chunks().watch();
  check_chunks_agree();
  ChunkBatch batch(footprints_);
  std::optional<Box> box = next();
  for (bool is_first = true; box; is_first = false) {
    while (box && batch.add(*box)) box = next();
    batch.decode();
    for (const Box& each : batch.boxes()) visit(each);
    // What a short read has decoded may well be read again.
    if (box || !is_first) batch.recycle();
  }
}

}  // namespace lx
