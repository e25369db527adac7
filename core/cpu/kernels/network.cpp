// Batcher's merge exchange (Knuth, algorithm 5.2.2M), on a matrix in the cache. Its comparisons do
// not depend on the data, so each lane of a vector can sort a column of its own.
#include "cpu/kernels/network.h"

#include <algorithm>

#include "array/integers.h"
#include "cpu/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/network.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Calls `exchange(lower, higher)` with the offsets of each two vectors that must be put in order.
template <class K, class Exchange>
HWY_INLINE void merge_exchange(int64_t rows, int64_t columns, const Exchange exchange) {
  const auto lanes = static_cast<int64_t>(hn::Lanes(hn::ScalableTag<K>()));
  const int64_t longest = (int64_t{1} << bit_width(rows - 1)) / 2;
  for (int64_t run = longest; run > 0; run /= 2) {
    // Every other run of rows, from `first` on, meets the rows `distance` further on.
    for (int64_t first = 0, distance = run, reach = longest; distance > 0;
         first = run, distance = reach - run, reach /= 2) {
      const int64_t end = (rows - distance) * columns;
      for (int64_t start = first * columns; start < end; start += 2 * run * columns) {
        const int64_t stop = std::min(start + run * columns, end);
        for (int64_t at = start; at < stop; at += network_row_bytes / bytes_of<K>) {
          for (int64_t i = 0; i < network_row_bytes / bytes_of<K>; i += lanes)
            exchange(at + i, at + i + distance * columns);
        }
      }
    }
  }
}

template <class K>
bool are_sorted(const K* keys, int64_t rows, int64_t columns) {
  const hn::ScalableTag<K> d;
  for (int64_t at = columns; at < rows * columns; at += static_cast<int64_t>(hn::Lanes(d))) {
    if (!hn::AllFalse(d, hn::LoadU(d, keys + at) < hn::LoadU(d, keys + at - columns))) return false;
  }
  return true;
}

template <class K>
void sort_columns(void* matrix, int64_t rows, int64_t columns) {
  auto* keys = static_cast<K*>(matrix);
  if (are_sorted(keys, rows, columns)) return;
  merge_exchange<K>(rows, columns, [keys](int64_t lower, int64_t higher) HWY_ATTR {
    const hn::ScalableTag<K> d;
    const auto a = hn::LoadU(d, keys + lower);
    const auto b = hn::LoadU(d, keys + higher);
    const auto least = hn::Min(a, b);
    hn::StoreU(least, d, keys + lower);
    // AVX2 has no maximum of 64-bit lanes.
    hn::StoreU(sizeof(K) == 8 ? a ^ b ^ least : hn::Max(a, b), d, keys + higher);
  });
}

template <class K>
void sort_columns_stably(void* matrix, void* origins, int64_t rows, int64_t columns) {
  auto* keys = static_cast<K*>(matrix);
  auto* places = static_cast<K*>(origins);
  for (int64_t r = 0; r < rows; ++r) std::fill_n(places + r * columns, columns, static_cast<K>(r));
  if (are_sorted(keys, rows, columns)) return;
  merge_exchange<K>(rows, columns, [keys, places](int64_t lower, int64_t higher) HWY_ATTR {
    const hn::ScalableTag<K> d;
    const auto a = hn::LoadU(d, keys + lower);
    const auto b = hn::LoadU(d, keys + higher);
    const auto from_a = hn::LoadU(d, places + lower);
    const auto from_b = hn::LoadU(d, places + higher);
    const auto swaps = hn::VecFromMask(d, hn::Or(b < a, hn::And(a == b, from_b < from_a)));
    const auto key_change = (a ^ b) & swaps;
    const auto place_change = (from_a ^ from_b) & swaps;
    hn::StoreU(a ^ key_change, d, keys + lower);
    hn::StoreU(b ^ key_change, d, keys + higher);
    hn::StoreU(from_a ^ place_change, d, places + lower);
    hn::StoreU(from_b ^ place_change, d, places + higher);
  });
}

SortingNetwork find_network(DType dtype) {
  return with_bits(dtype, []<class K>(K) {
    return SortingNetwork{sort_columns<K>, sort_columns_stably<K>,
                          static_cast<int64_t>(hn::MaxLanes(hn::ScalableTag<K>()))};
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_network);

SortingNetwork sorting_network(DType dtype) { return LX_DISPATCH(find_network)(dtype); }

}  // namespace lx::cpu
#endif
