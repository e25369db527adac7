#pragma once

#include <array>
#include <atomic>
#include <numeric>

#include "cpu/items.h"
#include "cpu/iterator.h"
#include "cpu/kernels/rank.h"
#include "cpu/radix_sort.h"
#include "runtime/progress.h"

namespace lx::cpu {

/// Sorts a line whose keys never fall, or never rise, in two reads.
template <class K>
class MonotonicSort {
 public:
  MonotonicSort(const KeyCodec& codec, const RankKernels& kernels, Team team,
                const ItemSource<K>& source)
      : codec_(codec),
        kernels_(kernels),
        team_(team),
        source_(source),
        tile_size_(std::min(tile_elements(bytes_of<K>), most_keys)) {}

  /// False for any other line, usually after a glance. Either part of `sorted` may be null.
  bool sort(Items<K> sorted) const {
    if (tile_size_ < 2) return false;  // tiles overlap by one element
    constexpr int64_t glance = 8;
    if (trend_of(0, {0, std::min({glance, tile_size_, source_.count})}).is_mixed()) return false;
    const Trend trend = whole_trend();
    if (trend.is_mixed()) return false;
    const Partition tiles(source_.count, tile_size_);
    team_.for_each(tiles.count(), tile_size_ * bytes_of<K>, [&](int64_t index, int64_t worker) {
      trend.falls ? reverse(worker, tiles[index], sorted) : copy(worker, tiles[index], sorted);
      checkpoint(tiles[index].count * (RadixSort<K>::passes - 1));
    });
    return true;
  }

 private:
  static constexpr int64_t most_keys = 8192 / bytes_of<K>;

  Trend trend_of(int64_t worker, Span tile) const {
    return kernels_.trend(codec_, source_.read(worker, tile), tile.count);
  }

  Trend whole_trend() const {
    std::atomic<bool> rises = false;
    std::atomic<bool> falls = false;
    const Partition pieces = Partition::at_most(team_.size(), source_.count - 1, 1);
    team_.run(pieces.count(), [&](int64_t piece, int64_t worker) {
      for (const Span steps : Partition(pieces[piece], tile_size_ - 1)) {
        if (rises && falls) return;
        const Trend trend = trend_of(worker, {steps.first, steps.count + 1});
        if (trend.rises && !rises) rises = true;
        if (trend.falls && !falls) falls = true;
        checkpoint(steps.count);
      }
    });
    return {rises, falls};
  }

  void copy(int64_t worker, Span tile, Items<K> to) const {
    if (to.bits) std::copy_n(source_.read(worker, tile), tile.count, to.bits + tile.first);
    if (to.indices) std::iota(to.indices + tile.first, to.indices + tile.end(), tile.first);
  }

  /// How many elements tie with the one at `position`, of the `most` next to it in a direction.
  int64_t ties_beside(int64_t worker, int64_t position, int64_t direction, int64_t most) const {
    const auto key_at = [&](int64_t distance) {
      K key = 0;
      kernels_.keys(codec_, source_.read(worker, {position + direction * distance, 1}), 1, &key);
      return key;
    };
    const K key = key_at(0);
    if (most == 0 || key_at(1) != key) return 0;
    int64_t tied = 1;
    while (tied < most) {
      const int64_t middle = std::midpoint(most, tied);
      if (key_at(middle) == key) {
        tied = middle;
      } else {
        most = middle - 1;
      }
    }
    return tied;
  }

  /// Each run of ties keeps its order, and may reach beyond the tile.
  void reverse(int64_t worker, Span tile, Items<K> to) const {
    const int64_t later = source_.count - tile.end();
    const int64_t tied_before = ties_beside(worker, tile.first, -1, tile.first);
    const int64_t tied_after = ties_beside(worker, tile.end() - 1, 1, later);
    const K* bits = source_.read(worker, tile);
    std::array<K, most_keys> keys;
    kernels_.keys(codec_, bits, tile.count, keys.data());
    for (int64_t first = 0, end = 1; first < tile.count; first = end++) {
      while (end < tile.count && keys[end] == keys[first]) ++end;
      int64_t place = later + tile.count - end;
      if (first == 0) place += tied_before;
      if (end == tile.count) place -= tied_after;
      for (int64_t i = first; i < end; ++i, ++place) {
        if (to.bits) to.bits[place] = bits[i];
        if (to.indices) to.indices[place] = tile.first + i;
      }
    }
  }

  const KeyCodec& codec_;
  const RankKernels& kernels_;
  Team team_;
  const ItemSource<K>& source_;
  int64_t tile_size_;
};

}  // namespace lx::cpu
