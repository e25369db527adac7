#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "cpu/guide_table.h"
#include "cpu/items.h"
#include "cpu/kernels/compress.h"
#include "cpu/kernels/rank.h"
#include "runtime/threads.h"

namespace lx::cpu {

/// Finds the keys that a sort would put at several ranks, all in the same few reads of a line.
template <class K>
class RankSelect {
  struct Wanted {
    int64_t rank;  // within its interval
    int64_t slot;
  };

  /// Keys among which some ranks are known to fall.
  struct Interval {
    KeyRange keys;
    int64_t count;
    Span wanted;
  };

 public:
  /// How many ranks share their reads.
  static int64_t most_ranks();

  /// One thread's memory.
  struct Space {
    Space(Arena& arena, int64_t length, int64_t ranks);

    int64_t tile;
    K* levels;  // a tile for each time that the intervals can be halved
    K* spare;
    Bool* inside;
    int64_t* places;
    int64_t* counts;
    KeyRange* seen;
  };

  /// One line's memory.
  struct Memory {
    Memory(Arena& arena, int64_t length, int64_t ranks);

    Wanted* wanted;
    Interval* open;
    Interval* narrowed;
    GuideTable guide;  // to the open intervals, when those are many
    int64_t capacity;
    K* kept;
  };

  /// `spaces` has one for each of the team.
  RankSelect(DType dtype, const KeyCodec& codec, Team team, std::span<Space> spaces, Memory line)
      : codec_(codec),
        kernels_(rank_kernels(dtype)),
        key_kernels_(rank_kernels(dtype_of<K>())),
        compress_(compress_kernel(dtype_of<K>())),
        team_(team),
        spaces_(spaces),
        line_(line) {}

  void find(const ItemSource<K>& source, std::span<const int64_t> ranks, K* keys);

 private:
  /// Keys in the cache, with the lowest and highest of them.
  struct Keys {
    const K* items;
    int64_t count;
    KeyRange present;
  };

  void find_together(const ItemSource<K>& source, Span wanted, K* keys);
  void sift(const Space& space, Keys keys, Span intervals, K* next_level);
  void count(const Space& space, const Keys& keys, int64_t interval);
  void count_among_many(const Space& space, const Keys& keys);
  void keep(std::span<const K> keys);
  void narrow_down(std::span<const Space> spaces, K* keys);

  const KeyCodec& codec_;
  RankKernels kernels_;
  RankKernels key_kernels_;
  CompressKernel compress_;
  Team team_;
  std::span<Space> spaces_;
  Memory line_;

  // Of the round in progress:
  int64_t open_count_ = 0;
  int bin_bits_ = 0;
  bool keeps_ = false;
  std::atomic<int64_t> kept_count_ = 0;
};

}  // namespace lx::cpu
