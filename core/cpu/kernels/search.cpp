// Binary search without branches. A group of values takes each step together, so that their cache
// misses overlap, and only between the places of the tile's extremes, so that values which come in
// order take few steps.
#include "cpu/kernels/search.h"

#include <algorithm>
#include <limits>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/unaligned.h"
#include "runtime/partition.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t group_size = 256;

/// Every place must be known to lie from `open.first` to `open.end()`.
template <class K, bool floats>
HWY_NOINLINE void bisect(const SortedLine line, bool after_equals, Span open, const K* keys,
                         int64_t count, int64_t* __restrict places) {
  const KeyCodec codec = line.codec;
  const K passes_tie = after_equals;
  std::fill_n(places, count, open.first);
  while (open.count > 0) {
    const int64_t step = std::max<int64_t>(open.count / 2, 1);
    const std::byte* first = line.first + (step - 1) * line.step;
    K probes[group_size];
    for (int64_t i = 0; i < count; ++i)
      probes[i] = load_unaligned<K>(first + places[i] * line.step);
    for (int64_t i = 0; i < count; ++i) {
      const K probe = codec.key<floats>(probes[i]);
      const K passes = static_cast<K>(K{probe < keys[i]} | (K{probe == keys[i]} & passes_tie));
      places[i] += step & -static_cast<int64_t>(passes);
    }
    open.count -= step;
  }
}

template <class K, bool floats>
void search_tile(const SortedLine& given, bool after_equals, const void* values, int64_t count,
                 int64_t* places) {
  const SortedLine line = given;
  const auto* sought = static_cast<const K*>(values);
  K lowest = std::numeric_limits<K>::max();
  K highest = 0;
  for (int64_t i = 0; i < count; ++i) {
    const K key = line.codec.key<floats>(sought[i]);
    lowest = std::min(lowest, key);
    highest = std::max(highest, key);
  }
  K keys[group_size] = {lowest, highest};
  int64_t bounds[2];
  bisect<K, floats>(line, after_equals, {0, line.length}, keys, 2, bounds);

  for (const Span group : Partition(count, group_size)) {
    for (int64_t i = 0; i < group.count; ++i)
      keys[i] = line.codec.key<floats>(sought[group.first + i]);
    bisect<K, floats>(line, after_equals, {bounds[0], bounds[1] - bounds[0]}, keys, group.count,
                      places + group.first);
  }
}

SearchKernel find_search(DType dtype) {
  return with_type(dtype,
                   []<class T>(T) -> SearchKernel { return search_tile<Bits<T>, Floating<T>>; });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_search);

SearchKernel search_kernel(DType dtype) { return LX_DISPATCH(find_search)(dtype); }

}  // namespace lx::cpu
#endif
