// Some rows or columns of a stored array, as a stored array in its own right. Its chunks have the
// shape of the original's, and each is gathered from those of them that it has elements of.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "source/chunks.h"

namespace lx {

/// Positions along one axis of a stored array, grouped by the chunks that they come from and go to.
class AxisPicks {
 public:
  /// Consecutive positions, counted within the two chunks.
  struct Run {
    int32_t from;
    int32_t to;
    int32_t count;
  };

  /// What one chunk of the subset gets from one of the original.
  struct Share {
    int64_t chunk;
    std::vector<Run> runs;
    /// From and to, for those that lie in no run that is worth a call of memcpy.
    std::vector<std::pair<int32_t, int32_t>> singles;
  };

  /// The positions lie on the axis, and there are some.
  AxisPicks(std::vector<int64_t> listed, int64_t chunk_extent);

  std::span<const Share> shares_of(int64_t chunk) const { return shares_[chunk]; }
  /// How often a pass needs each chunk that it needs at all, unless it repeats them on purpose.
  double rereads() const;
  /// The part of those chunks that is picked.
  double density() const;

  const std::vector<int64_t> positions;

 private:
  std::vector<Share> shares_in(int64_t first, int64_t end) const;

  int64_t chunk_extent_;
  std::vector<std::vector<Share>> shares_;
  int64_t share_count_ = 0;
  int64_t chunks_touched_ = 0;
  HeapCharge charge_;
};

class Subset final : public ChunkSource {
 public:
  /// For each axis, or null for one that is whole.
  using Picks = std::array<std::shared_ptr<const AxisPicks>, max_rank>;

  /// A subset of a subset is one of the original.
  static std::shared_ptr<const Subset> of(const std::shared_ptr<const Chunks>& chunks, int64_t axis,
                                          std::vector<int64_t> positions);

  Subset(std::shared_ptr<const Chunks> original, Picks picks);

  void decode(const Dims& position, std::span<std::byte> to) const override;
  void check_unchanged() const override { original_->source().check_unchanged(); }
  bool is_derived() const override { return true; }

  /// The part of what a pass decodes that it keeps.
  double density() const;

  const AxisPicks& picks_along(int64_t axis) const { return *picks_.at(axis); }

 private:
  class Gathering;

  std::shared_ptr<const Chunks> original_;
  Picks picks_;
};

}  // namespace lx
