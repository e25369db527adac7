// Adds a value to each element of short ranges, by whole vectors where a range has room for one.
#include "cpu/kernels/add_ranges.h"

#include <cstring>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/prefetch.h"
#include "cpu/kernels/unaligned.h"
#include "math/scatter_add.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/add_ranges.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t vector_bytes = 32;

template <class T, class Add>
HWY_INLINE void add_to_vector(const std::byte* from, T value, std::byte* to) {
#pragma omp simd
  for (int64_t at = 0; at < vector_bytes / bytes_of<T>; ++at) {
    const T element = load_unaligned<T>(from + at * bytes_of<T>);
    store_unaligned(to + at * bytes_of<T>, cast<T>(Add{}(element, value)));
  }
}

template <class T, class Add>
void add_to_ranges(std::span<const RangeToAdd> ranges, const void* values, std::byte* line,
                   int64_t step) {
  constexpr size_t ahead = 8;
  for (size_t j = 0; j < ranges.size(); ++j) {
    const Span later = ranges[std::min(j + ahead, ranges.size() - 1)].positions;
    prefetch_beyond<Cache::first>(line + later.first * step,
                                  later.count * bytes_of<T> + cache_line_bytes / 2, 0);
    const auto [first, count] = ranges[j].positions;
    const T value = static_cast<const T*>(values)[ranges[j].value];
    std::byte* x = line + first * step;
    const int64_t last = count * bytes_of<T> - vector_bytes;
    if (step == bytes_of<T> && last >= 0) {
      // The last vector may overlap another, so it is read before any is written.
      std::byte tail[vector_bytes];
      add_to_vector<T, Add>(x + last, value, tail);
      for (int64_t at = 0; at < last; at += vector_bytes)
        add_to_vector<T, Add>(x + at, value, x + at);
      std::memcpy(x + last, tail, vector_bytes);
    } else {
      for (int64_t i = 0; i < count; ++i)
        store_unaligned(x + i * step, cast<T>(Add{}(load_unaligned<T>(x + i * step), value)));
    }
  }
}

AddRangesKernel find_add_ranges(DType dtype, bool saturate) {
  return with_addition(dtype, saturate, []<class T, class Add>(T, Add) -> AddRangesKernel {
    return add_to_ranges<T, Add>;
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_add_ranges);

AddRangesKernel add_ranges_kernel(DType dtype, bool saturate) {
  return LX_DISPATCH(find_add_ranges)(dtype, saturate);
}

}  // namespace lx::cpu
#endif
