// A block sorts the runs of a tile in shared memory, by Batcher's bitonic network. In each pass a
// thread takes 16 entries into registers, and does four stages of the network on them.
#pragma once

#include <type_traits>

#include "cuda/launch.cuh"

namespace lx::cuda {

/// A key and its place on its line. No two of a line are equal, which makes any sort stable.
template <class K>
class PlacedKey {
 public:
  PlacedKey() = default;
  __device__ PlacedKey(K key, int place) : both_(Word{key} << half | static_cast<Word>(place)) {}

  __device__ K key() const { return static_cast<K>(both_ >> half); }
  __device__ int place() const { return static_cast<uint16_t>(both_); }
  __device__ bool operator<(PlacedKey other) const { return both_ < other.both_; }

 private:
  using Word = std::conditional_t<(sizeof(K) < 4), uint32_t, uint64_t>;
  static constexpr int half = 4 * sizeof(Word);

  Word both_;
};

/// Three words, where padding to four would not fit a tile into shared memory.
template <>
class PlacedKey<uint64_t> {
 public:
  PlacedKey() = default;
  __device__ PlacedKey(uint64_t key, int place)
      : place_(place), low_(static_cast<uint32_t>(key)), high_(static_cast<uint32_t>(key >> 32)) {}

  __device__ uint64_t key() const { return uint64_t{high_} << 32 | low_; }
  __device__ int place() const { return static_cast<int>(place_); }
  __device__ bool operator<(PlacedKey other) const { return number() < other.number(); }

 private:
  __device__ uint128 number() const { return uint128{high_} << 64 | uint64_t{low_} << 32 | place_; }

  uint32_t place_;
  uint32_t low_;
  uint32_t high_;
};

inline constexpr int bitonic_thread_bits = 4;
inline constexpr int bitonic_thread_items = 1 << bitonic_thread_bits;
inline constexpr int bitonic_tile_items = block_threads * bitonic_thread_items;

/// To be declared `__shared__`.
template <class Entry>
class BitonicTile {
 public:
  __device__ Entry& operator[](int slot) { return entries_[swizzled(slot)]; }

  /// Sorts each of the first `runs` runs of 2^run_bits slots. Every thread of the block must call
  /// this. It starts and ends with a barrier.
  __device__ void sort(int runs, int run_bits) {
    // In every pass, a thread's slots lie in the same run as these.
    const int first_slot = thread_index() * held;
    const bool has_work = first_slot < runs << run_bits;
    // Until the last level, sorted stretches rise and fall in turn, so that each pair is bitonic.
    const auto falls = [&](int level) {
      return level < run_bits && (first_slot >> level & 1) != 0;
    };

    __syncthreads();
    if (has_work) in_registers(0, [&](Held& own) { sort_held(own, run_bits, falls(held_bits)); });
    __syncthreads();
    for (int level = held_bits + 1; level <= run_bits; ++level) {
      for (int stages = level; stages > 0; stages -= held_bits) {
        if (has_work) {
          in_registers(std::max(stages - held_bits, 0),
                       [&](Held& own) { merge_held(own, stages, falls(level)); });
        }
        __syncthreads();
      }
    }
  }

 private:
  static constexpr int held_bits = bitonic_thread_bits;
  static constexpr int held = bitonic_thread_items;
  using Held = Entry[held];

  /// Mixes a slot's high bits into those that choose its bank, so that no pass has a bank conflict.
  /// It distributes over XOR.
  __device__ static int swizzled(int slot) { return slot ^ (slot >> 4 & 31) ^ (slot >> 8 & 14); }

  /// Lets `change` work on this thread's entries, which are 2^spacing_bits slots apart.
  template <class Change>
  __device__ void in_registers(int spacing_bits, const Change& change) {
    const int offset = thread_index() & ((1 << spacing_bits) - 1);
    int stored_at[held] = {swizzled((thread_index() - offset) * held + offset)};
#pragma unroll
    for (int i = 1; i < held; ++i) {
      const int lowest_bit = i & -i;
      stored_at[i] = stored_at[i - lowest_bit] ^ swizzled(lowest_bit << spacing_bits);
    }
    Held own;
#pragma unroll
    for (int i = 0; i < held; ++i) own[i] = entries_[stored_at[i]];
    change(own);
#pragma unroll
    for (int i = 0; i < held; ++i) entries_[stored_at[i]] = own[i];
  }

  /// One stage: orders each entry with the one whose number differs in the bits of `partner`.
  __device__ static void compare_exchange(Held& own, int partner, bool falling) {
#pragma unroll
    for (int i = 0; i < held; ++i) {
      if ((i ^ partner) < i) continue;
      const Entry a = own[i];
      const Entry b = own[i ^ partner];
      const bool swaps = (b < a) != falling;
      own[i] = swaps ? b : a;
      own[i ^ partner] = swaps ? a : b;
    }
  }

  /// Sorts bitonic stretches of 2^bits entries, or all of them if there are fewer.
  __device__ static void merge_held(Held& own, int bits, bool falling) {
#pragma unroll
    for (int bit = held_bits - 1; bit >= 0; --bit) {
      if (bit < bits) compare_exchange(own, 1 << bit, falling);
    }
  }

  /// The same for stretches in any order. Ordering two sorted halves with each other's mirror image
  /// leaves both bitonic.
  __device__ static void sort_held(Held& own, int bits, bool falling) {
#pragma unroll
    for (int bit = 0; bit < held_bits; ++bit) {
      if (bit >= bits) continue;
      compare_exchange(own, (2 << bit) - 1, falling);
      merge_held(own, bit, falling);
    }
  }

  Entry entries_[bitonic_tile_items];
};

}  // namespace lx::cuda
