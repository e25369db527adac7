// Indexed search (Chen and Asau, 1974): arithmetic on a key finds a cell, and a table tells where
// that cell starts among the sorted keys, which leaves a step or two of bisection. The range is cut
// into zones, each with cells in proportion to its keys, because those of floats bunch by exponent.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "cpu/kernels/rank.h"
#include "runtime/function_ref.h"
#include "runtime/scratch.h"

namespace lx::cpu {

class GuideTable {
 public:
  static constexpr int64_t longest = UINT16_MAX;

  /// With room for `capacity` keys.
  GuideTable(Arena& arena, int64_t capacity);

  /// For 1 key or more. If they do not rise, searches give some place or other.
  void build(int64_t count, FunctionRef<uint64_t(int64_t)> key_at);

  /// Finds how many of the table's keys come before each of these.
  template <class K>
  void search(std::span<const K> keys, bool after_equals, int64_t* __restrict places) const {
    const GuideTable table = *this;
    const int64_t count = std::ssize(keys);
    for (int64_t i = 0; i < count; ++i)
      places[i] = std::min<int64_t>(table.starts_[table.cell_of(keys[i])], table.last_start_);
    for (int64_t open = table.fullest_; open > 0; open /= 2) {
      const int64_t step = open - open / 2;
      const uint64_t* probes = table.keys_ + step - 1;
      if (after_equals) {
        for (int64_t i = 0; i < count; ++i)
          places[i] += step & -int64_t{probes[places[i]] <= keys[i]};
      } else {
        for (int64_t i = 0; i < count; ++i)
          places[i] += step & -int64_t{probes[places[i]] < keys[i]};
      }
    }
  }

 private:
  /// The cell of a key at some distance from the lowest is `base + (distance >> shift)`.
  struct Zone {
    uint64_t base;  // modulo 2^64
    uint64_t shift;
  };

  uint64_t distance_of(uint64_t key) const {
    return std::min(std::max(key, range_.lowest), range_.highest) - range_.lowest;
  }
  uint64_t cell_of(uint64_t key) const {
    const uint64_t distance = distance_of(key);
    const Zone zone = zones_[distance >> zone_shift_];
    return zone.base + (distance >> zone.shift);
  }

  uint64_t* keys_;
  Zone* zones_;
  uint16_t* starts_;
  KeyRange range_;
  int zone_shift_ = 0;
  /// The most keys in a cell. Every search looks among so many, from `last_start_` at the latest.
  int64_t fullest_ = 0;
  int64_t last_start_ = 0;
};

}  // namespace lx::cpu
