#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/items.h"
#include "cpu/kernels/rank.h"
#include "runtime/threads.h"

namespace lx::cpu {

/// One thread's memory for sorting up to `longest` items.
template <class K>
struct alignas(cache_line_bytes) SortSpace {
  SortSpace(Arena& arena, int64_t longest, bool with_indices);

  K* keys;
  Items<K> leaf_spare;
  uint32_t* digit_counts;
  int64_t* bin_counts;
  /// The bit pattern in each bin, while none is known to have two. It is noted only where needed.
  K* bin_elements;
  bool bins_are_uniform;
  int64_t* cursors;
  KeyRange range;
  // The first space's serve the whole team:
  int64_t* bin_totals;
  uint16_t* bucket_of_bin;
};

/// A stable sort by key, which moves the elements' own bits.
template <class K>
class RadixSort {
 public:
  /// The work of sorting an item, for progress reports.
  static constexpr int passes = 6;

  /// The most spare items that sorting `count` can need.
  static int64_t most_spare(int64_t count);

  /// `spaces` has one for each of the team.
  RadixSort(const KeyCodec& codec, const RankKernels& kernels, Team team,
            std::span<SortSpace<K>> spaces)
      : codec_(codec), kernels_(kernels), team_(team), spaces_(spaces) {}

  /// `spare` has room for `most_spare`. Without it, only what the data turn out to need is
  /// allocated, before anything is written.
  void sort(const ItemSource<K>& source, Items<K> sorted, const Items<K>* spare) const;

 private:
  struct Spare {
    Items<K> items;
    int64_t capacity;
  };

  /// How one pass spreads items over buckets.
  struct Split {
    Partition pieces;
    KeyBins bins;
    /// The buckets that may hold different keys.
    std::vector<Span> unsorted;
  };

  template <class Visitor>
  void for_each_keyed_tile(const ItemSource<K>& source, const Partition& pieces,
                           const Visitor& visit) const;
  Split plan_split(const ItemSource<K>& source, bool with_indices) const;
  void form_buckets(Split& split, int64_t count) const;
  bool bins_tell_elements(const KeyBins& bins) const;
  bool join_bin_elements(const Split& split) const;
  bool write_from_histogram(const Split& split, Items<K> to) const;
  void scatter(const ItemSource<K>& source, const Split& split, Items<K> to) const;
  void sort_buckets(const std::vector<Span>& buckets, Items<K> items, Spare spare) const;
  void sort_in_place(Items<K> items, int64_t count, Spare spare) const;
  bool sort_by_counting(K* bits, int64_t count, const K* keys, KeyRange range) const;
  void sort_by_one_digit(Items<K> items, int64_t count, const K* keys, KeyRange range) const;
  void sort_leaf(Items<K> items, int64_t count, K* keys) const;

  const KeyCodec& codec_;
  const RankKernels& kernels_;
  Team team_;
  std::span<SortSpace<K>> spaces_;
};

}  // namespace lx::cpu
