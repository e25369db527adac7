#include "source/subset.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "array/integers.h"
#include "runtime/partition.h"
#include "runtime/progress.h"

namespace lx {
namespace {

/// A position, and its two places if it is a single.
constexpr int64_t bytes_for_a_pick = 16;

ChunkGrid grid_of_subset(ChunkGrid grid, const Subset::Picks& picks) {
  for (int64_t axis = 0; axis < grid.shape.size(); ++axis) {
    if (!picks.at(axis)) continue;
    grid.shape[axis] = std::ssize(picks.at(axis)->positions);
    grid.chunk_shape[axis] = std::min(grid.chunk_shape[axis], grid.shape[axis]);
  }
  return grid;
}

}  // namespace

AxisPicks::AxisPicks(std::vector<int64_t> listed, int64_t chunk_extent)
    : positions(std::move(listed)),
      chunk_extent_(chunk_extent),
      charge_(std::ssize(positions) * bytes_for_a_pick) {
  std::set<int64_t> touched;
  for (const Span picks : Partition(std::ssize(positions), chunk_extent)) {
    for (const Share& share : shares_.emplace_back(shares_in(picks.first, picks.end()))) {
      touched.insert(share.chunk);
      ++share_count_;
    }
  }
  chunks_touched_ = std::ssize(touched);
}

std::vector<AxisPicks::Share> AxisPicks::shares_in(int64_t first, int64_t end) const {
  constexpr int32_t shortest_run = 8;
  std::map<int64_t, Share> by_chunk;
  for (int64_t pick = first; pick < end;) {
    const int64_t start = positions[pick];
    const int64_t chunk = start / chunk_extent_;
    Run run{narrow<int32_t>(start % chunk_extent_), narrow<int32_t>(pick - first), 1};
    const int64_t most = std::min(end - pick, chunk_extent_ - run.from);
    while (run.count < most && positions[pick + run.count] == start + run.count) ++run.count;
    Share& share = by_chunk.try_emplace(chunk, Share{chunk, {}, {}}).first->second;
    if (run.count >= shortest_run) {
      share.runs.push_back(run);
    } else {
      for (int32_t i = 0; i < run.count; ++i) share.singles.emplace_back(run.from + i, run.to + i);
    }
    pick += run.count;
    checkpoint(run.count);
  }
  std::vector<Share> shares;
  shares.reserve(by_chunk.size());
  for (auto& [chunk, share] : by_chunk) shares.push_back(std::move(share));
  return shares;
}

double AxisPicks::rereads() const {
  return static_cast<double>(share_count_) /
         static_cast<double>(std::max(chunks_touched_, std::ssize(shares_)));
}

double AxisPicks::density() const {
  return static_cast<double>(positions.size()) /
         (static_cast<double>(chunks_touched_) * static_cast<double>(chunk_extent_));
}

/// Fills one chunk of a subset. The axes after the last that has picks move as one block.
class Subset::Gathering {
 public:
  Gathering(const Subset& subset, const Dims& position, std::byte* to)
      : subset_(subset),
        original_(*subset.original_),
        position_(position),
        extents_(subset.grid.extents_at(position)),
        strides_(contiguous_strides(subset.grid.chunk_shape, subset.grid.axis_order)),
        to_(to) {
    for (int64_t axis = 0; axis < position.size(); ++axis) {
      if (subset.picks_.at(axis)) last_ = axis;
    }
  }

  /// From each chunk of the original whose number starts so, on the axes before this one.
  void fill(int64_t axis, int64_t number) {
    if (axis == position_.size()) return copy(0, original_.get(number)->data(), to_);
    number *= original_.counts[axis];
    const std::shared_ptr<const AxisPicks>& picks = subset_.picks_.at(axis);
    if (!picks) return fill(axis + 1, number + position_[axis]);
    for (const AxisPicks::Share& share : picks->shares_of(position_[axis])) {
      shares_.at(axis) = &share;
      fill(axis + 1, number + share.chunk);
    }
  }

 private:
  void copy(int64_t axis, const std::byte* from, std::byte* to) const {
    const int64_t item = item_bytes(original_.grid.dtype);
    const int64_t to_step = strides_[axis] * item;
    const AxisPicks::Share* share = shares_.at(axis);
    if (axis == last_) return copy_blocks(*share, to_step, from, to);
    const auto copy_one = [&](int64_t source, int64_t target) {
      copy(axis + 1, from + source * original_.chunk_strides[axis] * item, to + target * to_step);
    };
    if (!share) {
      for (int64_t i = 0; i < extents_[axis]; ++i) copy_one(i, i);
      return;
    }
    for (const AxisPicks::Run& run : share->runs) {
      for (int64_t i = 0; i < run.count; ++i) copy_one(run.from + i, run.to + i);
    }
    for (const auto& [source, target] : share->singles) copy_one(source, target);
  }

  void copy_blocks(const AxisPicks::Share& share, int64_t bytes, const std::byte* from,
                   std::byte* to) const {
    for (const AxisPicks::Run& run : share.runs)
      std::memcpy(to + run.to * bytes, from + run.from * bytes, run.count * bytes);
    const auto copy_singles = [&share, from, to](auto size) {
      for (const auto& [source, target] : share.singles)
        std::memcpy(to + target * size, from + source * size, size);
    };
    const DType dtype = original_.grid.dtype;
    if (bytes != item_bytes(dtype)) return copy_singles(bytes);
    // A size that the compiler knows makes each a load and a store.
    with_bits(dtype,
              [&]<class K>(K) { copy_singles(std::integral_constant<int64_t, bytes_of<K>>()); });
  }

  const Subset& subset_;
  const Chunks& original_;
  const Dims& position_;
  Dims extents_;
  Dims strides_;
  std::byte* to_;
  int64_t last_ = 0;
  std::array<const AxisPicks::Share*, max_rank> shares_{};
};

std::shared_ptr<const Subset> Subset::of(const std::shared_ptr<const Chunks>& chunks, int64_t axis,
                                         std::vector<int64_t> positions) {
  const auto* outer = dynamic_cast<const Subset*>(&chunks->source());
  const std::shared_ptr<const Chunks>& original = outer ? outer->original_ : chunks;
  Picks picks = outer ? outer->picks_ : Picks();
  std::shared_ptr<const AxisPicks>& own = picks.at(axis);
  if (own) {
    for (int64_t& position : positions) position = own->positions[position];
  }
  own = std::make_shared<AxisPicks>(std::move(positions), original->grid.chunk_shape[axis]);
  return std::make_shared<Subset>(original, std::move(picks));
}

Subset::Subset(std::shared_ptr<const Chunks> original, Picks picks)
    : ChunkSource(grid_of_subset(original->grid, picks), original->source().name),
      original_(std::move(original)),
      picks_(std::move(picks)) {}

void Subset::decode(const Dims& position, std::span<std::byte> to) const {
  Gathering(*this, position, to.data()).fill(0, 0);
}

double Subset::density() const {
  double density = 1;
  for (const std::shared_ptr<const AxisPicks>& picks : picks_)
    density *= picks ? picks->density() : 1;
  return density;
}

}  // namespace lx
