// Finds each element's bin, with one look at the edges.
#include "cpu/kernels/even_bins.h"

#include "cpu/kernels/dispatch.h"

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
  const auto edge = [edges](int32_t i) { return static_cast<const T*>(edges)[i]; };
#pragma omp simd
  for (int64_t i = 0; i < count; ++i)
    bins[i] = spacing.bin_of(static_cast<const T*>(elements)[i], edge);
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
