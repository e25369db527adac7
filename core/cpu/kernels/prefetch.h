// Some processors' own prefetchers fall a third behind memory once a loop has arithmetic to do.
// Asking past an array's end, or for a buffer that is in the cache, is harmless.
#pragma once

#include <cstddef>
#include <cstdint>

#include "array/integers.h"
#include "runtime/memory.h"

namespace lx::cpu {

inline constexpr int64_t prefetch_distance = 6144;

/// The values are GCC's degrees of locality. Zen 4 streams twice as fast into the second cache.
enum class Cache : uint8_t { second = 2, first = 3 };

/// For a loop that reads upwards: asks for what it will reach a while after these elements.
template <Cache into = Cache::second, class T>
[[gnu::always_inline]] inline void prefetch_beyond(const T* elements, int64_t count = 1,
                                                   int64_t distance = prefetch_distance) {
  const auto* ahead = reinterpret_cast<const std::byte*>(elements) + distance;
  for (int64_t at = 0; at < count * bytes_of<T>; at += cache_line_bytes)
    __builtin_prefetch(ahead + at, 0, static_cast<int>(into));
}

/// A loop with a prefetch in it is not vectorized, so such a loop goes by runs of this length.
template <class T>
inline constexpr int64_t prefetched_run = 1024 / bytes_of<T>;

}  // namespace lx::cpu
