// Highway's guard for a header that is compiled once per target.
#if defined(LX_CPU_KERNELS_FOUR_STREAMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LX_CPU_KERNELS_FOUR_STREAMS_INL_H
#undef LX_CPU_KERNELS_FOUR_STREAMS_INL_H
#else
#define LX_CPU_KERNELS_FOUR_STREAMS_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "cpu/kernels/prefetch.h"

namespace lx::cpu::HWY_NAMESPACE {

/// How to read the bulk of a row four vectors at a time, for work that may take them in any order.
/// A core draws more from memory in four streams than in one, if each has a page to itself. So the
/// four come from the quarters of a long row. In a short one they are neighbours.
///
///   for (int64_t i = 0; i < streams.end; i += streams.step) use(i, i + streams.gap, ...);
template <class T, int64_t width>
struct FourStreams {
  constexpr explicit FourStreams(int64_t count)
      : bulk(count - count % (4 * width)),
        are_apart(bulk * bytes_of<T> >= 4 * page_bytes),
        gap(are_apart ? bulk / 4 : width),
        step(are_apart ? width : 4 * width),
        end(are_apart ? gap : bulk) {}

  /// For each step. With four streams it asks for what lies past the row, which helps Zen 4, a
  /// processor with AVX-512, but not Zen 3.
  HWY_INLINE void prefetch(const T* row, int64_t i, int64_t ahead = prefetch_distance) const {
    if (!are_apart) return prefetch_beyond(row + i, 4 * width, ahead);
    if constexpr (HWY_MAX_BYTES >= 64) prefetch_beyond(row + 4 * i, 4 * width, bulk * bytes_of<T>);
  }

  static constexpr int64_t page_bytes = 4096;

  int64_t bulk;
  bool are_apart;
  int64_t gap;
  int64_t step;
  int64_t end;
};

}  // namespace lx::cpu::HWY_NAMESPACE

#endif
