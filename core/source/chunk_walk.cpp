#include "source/chunk_walk.h"

#include <algorithm>

#include "runtime/progress.h"
#include "runtime/settings.h"
#include "source/chunk_batch.h"
#include "source/chunk_cache.h"
#include "source/deferred.h"

namespace lx {
namespace {

/// Long enough to be worth a driver's plan, and short enough to stay in the L3 cache.
int64_t usual_box_bytes() { return 4 * settings().chunk_bytes; }

/// Tiny chunks take their time and room by the piece.
int64_t weight_of(const Chunks& chunks) {
  return std::max(chunks.grid.chunk_bytes(), settings().chunk_bytes / 1024);
}

/// The first axis along which a chunk has several of x's positions, or else its rank.
int64_t first_chunked_axis(const Array& x, const Footprint& footprint) {
  int64_t axis = 0;
  while (axis < x.rank() && (x.shape()[axis] == 1 || footprint.cuts(axis).period() == 1)) ++axis;
  return axis;
}

/// The largest box that is in use at once while a view is read in row-major order.
Box band_of(const Array& view, const Footprint& footprint) {
  const int64_t axis = first_chunked_axis(view, footprint);
  Box band = Box::whole(view.shape());
  std::fill_n(band.shape.begin(), axis, 1);
  if (axis < view.rank())
    band.shape[axis] = std::min(band.shape[axis], footprint.cuts(axis).period());
  return band;
}

}  // namespace

ChunkWalk::ChunkWalk(std::initializer_list<const Array*> operands, const BoxWishes& wishes)
    : shape_((*operands.begin())->shape()), cuts_(shape_.size()) {
  for (const Array* operand : operands) {
    for (const Array& leaf : stored_leaves(*operand)) {
      const std::optional<Footprint> footprint = Footprint::of(leaf);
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

bool can_read_in_order(const Array& x, int64_t readers) {
  if (const std::optional<MergedAxis> merged = MergedAxis::in(x))
    return can_read_in_order(merged->split(x), readers);
  int128 bytes = 0;
  for (const Array& leaf : stored_leaves(x)) {
    const std::optional<Footprint> footprint = Footprint::of(leaf);
    if (!footprint) continue;
    const int128 chunks =
        std::min<int128>(int128{footprint->most_chunks_in(band_of(leaf, *footprint))} * readers,
                         footprint->most_chunks_in(Box::whole(leaf.shape())));
    bytes += chunks * footprint->chunks().grid.chunk_bytes();
  }
  return bytes == 0 || bytes <= chunk_cache::room() / 2;
}

int64_t band_elements(const Array& x) {
  if (const std::optional<MergedAxis> merged = MergedAxis::in(x))
    return band_elements(merged->split(x));
  int64_t most = 1;
  for (const Array& leaf : stored_leaves(x)) {
    if (const std::optional<Footprint> footprint = Footprint::of(leaf))
      most = std::max(most, band_of(leaf, *footprint).shape.product());
  }
  return most;
}

}  // namespace lx
