#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "cpu/kernels/prefetch.h"
#include "math/key_codec.h"

namespace lx::cpu {

/// Always inlined, so that it is vectorized for its caller's target.
template <bool floats, class K>
[[gnu::always_inline]] inline K lowest_key(const KeyCodec& codec, const K* elements,
                                           int64_t count) {
  // A minimum for each place of a run stays in registers, which lets runs be short.
  constexpr int64_t run = 4 * cache_line_bytes / bytes_of<K>;
  K lowest = std::numeric_limits<K>::max();
  int64_t at = 0;
  if (count >= 4 * run) {
    K lowest_at[run];
    std::fill_n(lowest_at, run, lowest);
    for (; at + run <= count; at += run) {
      prefetch_beyond(elements + at, run);
      for (int64_t i = 0; i < run; ++i) {
        const K key = codec.key<floats>(elements[at + i]);
        lowest_at[i] = key < lowest_at[i] ? key : lowest_at[i];
      }
    }
    for (const K key : lowest_at) lowest = std::min(lowest, key);
  }
  prefetch_beyond(elements + at, count - at);
  for (; at < count; ++at) lowest = std::min(lowest, codec.key<floats>(elements[at]));
  return lowest;
}

}  // namespace lx::cpu
