// Highway's guard for a header that is compiled once per target.
#if defined(LX_CPU_KERNELS_WIDEN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LX_CPU_KERNELS_WIDEN_INL_H
#undef LX_CPU_KERNELS_WIDEN_INL_H
#else
#define LX_CPU_KERNELS_WIDEN_INL_H
#endif

#include <hwy/highway.h>

#include <concepts>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Loads as many elements as D has lanes, which may be wider than T.
template <class D, class T>
HWY_INLINE hn::Vec<D> load_wide(D d, const T* from) {
  if constexpr (sizeof(T) == sizeof(hn::TFromD<D>)) {
    return hn::LoadU(d, from);
  } else if constexpr (sizeof(T) < 4 && sizeof(hn::TFromD<D>) == 8) {
    return hn::PromoteTo(d, load_wide(hn::Rebind<uint32_t, D>(), from));
  } else {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<T, D>(), from));
  }
}

/// The way back: floats round, and integers wrap.
template <class D, class T>
HWY_INLINE void store_narrow(D d, hn::Vec<D> values, T* to) {
  const hn::Rebind<T, D> narrow_tag;
  if constexpr (sizeof(T) == sizeof(hn::TFromD<D>)) {
    hn::StoreU(values, d, to);
  } else if constexpr (std::floating_point<T>) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128  // whose DemoteTo makes infinities finite
    double wide[hn::MaxLanes(d)];
    hn::StoreU(values, d, wide);
    for (const double value : wide) *to++ = static_cast<T>(value);
#else
    hn::StoreU(hn::DemoteTo(narrow_tag, values), narrow_tag, to);
#endif
  } else {
    hn::StoreU(hn::TruncateTo(narrow_tag, values), narrow_tag, to);
  }
}

}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
