// The vector half of sorting and selecting: turns elements into keys, in one read.
#include "cpu/kernels/rank.h"

#include <limits>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/lowest_key.h"
#include "cpu/kernels/prefetch.h"
#include "math/key_element.h"
#include "runtime/partition.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/rank.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <class K, bool floats>
KeyRange make_keys(const KeyCodec& given, const void* elements, int64_t count, void* keys) {
  const KeyCodec codec = given;
  const auto* __restrict source = static_cast<const K*>(elements);
  auto* __restrict target = static_cast<K*>(keys);
  K lowest = std::numeric_limits<K>::max();
  K highest = 0;
  for (const Span run : Partition(count, prefetched_run<K>)) {
    prefetch_beyond(source + run.first, run.count);
    for (int64_t i = run.first; i < run.end(); ++i) {
      const K key = codec.key<floats>(source[i]);
      target[i] = key;
      lowest = std::min(lowest, key);
      highest = std::max(highest, key);
    }
  }
  return {lowest, highest};
}

template <class K, bool floats>
void make_elements(const KeyCodec& given, const void* keys, int64_t count, void* elements) {
  const KeyCodec codec = given;
  const auto* __restrict source = static_cast<const K*>(keys);
  auto* __restrict target = static_cast<K*>(elements);
  // GCC vectorizes the loop only where it knows whether anything is missing.
  if (codec.has_missing()) {
    for (int64_t i = 0; i < count; ++i) target[i] = element_with_key<floats>(codec, source[i]);
    return;
  }
  for (int64_t i = 0; i < count; ++i) target[i] = element_with_key<floats>(codec, source[i]);
}

template <class K, bool floats>
Trend trend(const KeyCodec& given, const void* elements, int64_t count) {
  const KeyCodec codec = given;
  const auto* source = static_cast<const K*>(elements);
  K rises = 0;
  K falls = 0;
  for (int64_t i = 1; i < count; ++i) {
    const K before = codec.key<floats>(source[i - 1]);
    const K key = codec.key<floats>(source[i]);
    rises |= K{before < key};
    falls |= K{key < before};
  }
  return {rises != 0, falls != 0};
}

template <class K, bool floats>
void lowest_keys(const KeyCodec& given, const void* elements, int64_t count, int64_t group,
                 void* results) {
  const KeyCodec codec = given;
  auto* next = static_cast<K*>(results);
  const auto* source = static_cast<const K*>(elements);
  for (const Span members : Partition(count, group))
    *next++ = lowest_key<floats>(codec, source + members.first, members.count);
}

template <class K, bool floats>
void compete(const KeyCodec& given, const Block& elements, uint32_t first_row, Top2 top2) {
  const KeyCodec codec = given;
  const Block block = elements;
  auto* __restrict lowest = static_cast<K*>(top2.lowest);
  auto* __restrict runners_up = static_cast<K*>(top2.runners_up);
  uint32_t* __restrict rows = top2.rows;
  for (int64_t r = 0; r < block.rows; ++r) {
    const uint32_t number = first_row + narrow<uint32_t>(r);
    const K* __restrict row = block.row<K>(r);
    for (const Span run : Partition(block.columns, prefetched_run<K>)) {
      prefetch_beyond(row + run.first, run.count, block.pitch * bytes_of<K>);
#pragma omp simd
      for (int64_t c = run.first; c < run.end(); ++c) {
        const K key = codec.key<floats>(row[c]);
        const K leader = lowest[c];
        const K runner_up = runners_up[c];
        const uint32_t leading_row = rows[c];
        const K loser = key < leader ? leader : key;
        lowest[c] = key < leader ? key : leader;
        rows[c] = key < leader ? number : leading_row;
        runners_up[c] = loser < runner_up ? loser : runner_up;
      }
    }
  }
}

template <class K>
void within(KeyRange range, const void* keys, int64_t count, Bool* __restrict inside) {
  const Match match{UINT64_MAX, range.lowest, range.highest - range.lowest};
  const auto* __restrict source = static_cast<const K*>(keys);
  for (int64_t i = 0; i < count; ++i) inside[i] = static_cast<Bool>(match.holds(source[i]));
}

template <class K, bool floats>
bool repeat(const KeyCodec& given, KeyRange range, const uint32_t* counts, int64_t total,
            void* elements) {
  const KeyCodec codec = given;
  const auto keys = static_cast<int64_t>(range.highest - range.lowest + 1);
  K bits = 0;
  for (int64_t i = 0; i < keys; ++i) {
    if (!codec.recover<floats>(static_cast<K>(range.lowest + i), bits) && counts[i] > 0)
      return false;
  }
  // Writing too many, for the next key to overwrite, is faster than a loop of unknown length.
  constexpr int64_t plenty = 16;
  auto* target = static_cast<K*>(elements);
  for (int64_t i = 0, written = 0; i < keys; written += counts[i++]) {
    codec.recover<floats>(static_cast<K>(range.lowest + i), bits);
    if (counts[i] <= plenty && written + plenty <= total) {
      std::fill_n(target + written, plenty, bits);
    } else {
      std::fill_n(target + written, counts[i], bits);
    }
  }
  return true;
}

RankKernels find_rank(DType dtype) {
  return with_type(dtype, []<class T>(T) {
    using K = Bits<T>;
    return RankKernels{make_keys<K, Floating<T>>, make_elements<K, Floating<T>>,
                       trend<K, Floating<T>>,     lowest_keys<K, Floating<T>>,
                       compete<K, Floating<T>>,   within<K>,
                       repeat<K, Floating<T>>,    Floating<T>};
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_rank);

RankKernels rank_kernels(DType dtype) { return LX_DISPATCH(find_rank)(dtype); }

}  // namespace lx::cpu
#endif
