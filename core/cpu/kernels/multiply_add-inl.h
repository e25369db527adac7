// Highway's guard for a header that is compiled once per target.
#if defined(LX_CPU_KERNELS_MULTIPLY_ADD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LX_CPU_KERNELS_MULTIPLY_ADD_INL_H
#undef LX_CPU_KERNELS_MULTIPLY_ADD_INL_H
#else
#define LX_CPU_KERNELS_MULTIPLY_ADD_INL_H
#endif

#include <hwy/highway.h>

#include <concepts>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Floats may fuse, and integers wrap.
template <class V>
HWY_INLINE V multiply_add(V a, V b, V sum) {
  if constexpr (std::floating_point<hn::TFromV<V>>) {
    return hn::MulAdd(a, b, sum);
  } else {
    return a * b + sum;
  }
}

}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
