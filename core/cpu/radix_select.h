#pragma once

#include <cstdint>
#include <span>

#include "cpu/items.h"
#include "cpu/kernels/rank.h"
#include "cpu/topk_filter.h"
#include "runtime/threads.h"

namespace lx::cpu {

/// One thread's memory for selecting from lines of `length`.
template <class K>
struct alignas(cache_line_bytes) SelectSpace {
  SelectSpace(Arena& arena, int64_t length);

  K* keys;
  Bool* inside;
  uint32_t* places;
  int64_t* bin_counts;
  // Of this thread's piece of the line:
  KeyRange range;
  int64_t below = 0;
  int64_t tied = 0;
  Span slots{0, 0};
};

/// Finds the k items with the lowest keys, ties going to the lowest position.
template <class K>
class RadixSelect {
 public:
  /// Takes a slot, the item's position and its bits. Slots count from 0 in order of position.
  using Emit = FunctionRef<void(int64_t, int64_t, K)>;

  /// `spaces` has one for each of the team.
  RadixSelect(const KeyCodec& codec, const RankKernels& kernels, Team team,
              std::span<SelectSpace<K>> spaces)
      : codec_(codec), kernels_(kernels), team_(team), spaces_(spaces) {}

  /// Emits those k, and with them up to `capacity` in all if that saves a pass. Returns how many.
  /// The filter's lowest keys must have been found.
  int64_t select(const ItemSource<K>& source, int64_t k, int64_t capacity,
                 const TopkFilter<K>& filter, Emit emit) const;

 private:
  /// The parts of a source that are still in the running.
  struct Field {
    const ItemSource<K>& source;
    std::span<const Span> chosen = {};  // all of the source if empty
    int64_t unit_size = 1;

    int64_t units() const { return chosen.empty() ? source.count : std::ssize(chosen); }
    int64_t size() const { return units() * unit_size; }
  };

  Partition pieces_of(const Field& field) const;
  template <class Visitor>
  void for_each_within(const Field& field, KeyRange range, const Visitor& visit) const;
  uint64_t find_cut(const Field& field, int64_t k, uint64_t bound) const;
  int64_t tally(const Field& field, uint64_t cut) const;
  int64_t collect(const Field& field, uint64_t cut, int64_t ties, Emit emit) const;

  const KeyCodec& codec_;
  const RankKernels& kernels_;
  Team team_;
  std::span<SelectSpace<K>> spaces_;
};

}  // namespace lx::cpu
