#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/function_ref.h"
#include "runtime/partition.h"
#include "runtime/scratch.h"

namespace lx::cpu {

/// Elements as bits, each with the position it came from unless `indices` is null.
template <class K>
struct Items {
  K* bits;
  int64_t* indices;

  static Items take_from(Arena& arena, int64_t count, bool with_indices) {
    return {arena.take<K>(count), with_indices ? arena.take<int64_t>(count) : nullptr};
  }

  Items operator+(int64_t count) const {
    return {bits + count, indices ? indices + count : nullptr};
  }

  void copy_to(const Items& to, int64_t count) const {
    std::copy_n(bits, count, to.bits);
    if (indices) std::copy_n(indices, count, to.indices);
  }
};

/// Items that are read a tile at a time.
template <class K>
struct ItemSource {
  /// Takes the worker that is reading, and the positions.
  FunctionRef<const K*(int64_t, Span)> read;
  int64_t count;
  /// If null, an item's index is its position.
  const int64_t* indices = nullptr;
};

}  // namespace lx::cpu
