// Finds each element's bin, with one look at the edges. That look has a loop of its own, so that
// the arithmetic around it vectorizes.
#include "cpu/kernels/even_bins.h"

#include "cpu/kernels/dispatch.h"
#include "runtime/partition.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/even_bins.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <class T>
void find_bins(const EvenSpacing& given, const void* edges, const void* elements, int64_t count,
               int64_t* __restrict bins) {
  const EvenSpacing spacing = given;
  constexpr int64_t group_size = 256;
  for (const Span group : Partition(count, group_size)) {
    const T* x = static_cast<const T*>(elements) + group.first;
    int32_t closest[group_size];
    T edge[group_size];
    for (int64_t i = 0; i < group.count; ++i) closest[i] = spacing.closest_edge(x[i]);
    for (int64_t i = 0; i < group.count; ++i) edge[i] = static_cast<const T*>(edges)[closest[i]];
    for (int64_t i = 0; i < group.count; ++i)
      bins[group.first + i] = spacing.bin_beside(closest[i], edge[i], x[i]);
  }
}

EvenBinsKernel find_even_bins(DType dtype) {
  return dtype == DType::float32 ? find_bins<float> : find_bins<double>;
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_even_bins);

EvenBinsKernel even_bins_kernel(DType dtype) { return LX_DISPATCH(find_even_bins)(dtype); }

}  // namespace lx::cpu
#endif
