// SLEEF's functions on Highway's vectors. They are declared here because <sleef.h> shows only the
// instruction sets of the command line, and ours are turned on function by function.

// Highway's guard for a header that is compiled once per target.
#if defined(LX_CPU_KERNELS_SLEEF_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LX_CPU_KERNELS_SLEEF_INL_H
#undef LX_CPU_KERNELS_SLEEF_INL_H
#else
#define LX_CPU_KERNELS_SLEEF_INL_H
#endif

#include <hwy/highway.h>

// In the finz variants, what one lane holds never changes the result in another.
#if HWY_TARGET == HWY_AVX3
#define LX_SLEEF_FLOAT(name, ulp) Sleef_finz_##name##f16_##ulp##avx512f
#define LX_SLEEF_DOUBLE(name, ulp) Sleef_finz_##name##d8_##ulp##avx512f
#elif HWY_TARGET == HWY_AVX2
#define LX_SLEEF_FLOAT(name, ulp) Sleef_finz_##name##f8_##ulp##avx2
#define LX_SLEEF_DOUBLE(name, ulp) Sleef_finz_##name##d4_##ulp##avx2
#elif HWY_TARGET == HWY_NEON
#define LX_SLEEF_FLOAT(name, ulp) Sleef_finz_##name##f4_##ulp##advsimd
#define LX_SLEEF_DOUBLE(name, ulp) Sleef_finz_##name##d2_##ulp##advsimd
#else
#define LX_SLEEF_FLOAT(name, ulp) Sleef_##name##f1_##ulp##purec
#define LX_SLEEF_DOUBLE(name, ulp) Sleef_##name##d1_##ulp##purec
#endif

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE::sleef {

namespace hn = hwy::HWY_NAMESPACE;

// Tag<T> describes the vectors that the functions take. The baseline's have one lane.
#if HWY_TARGET == HWY_EMU128 || HWY_TARGET == HWY_SCALAR
template <class T>
using Tag = hn::CappedTag<T, 1>;

template <class V>
HWY_INLINE auto to_native(V vector) {
  return hn::GetLane(vector);
}

template <class V, class Native>
HWY_INLINE V from_native(Native native) {
  return hn::Set(Tag<Native>(), native);
}
#else
template <class T>
using Tag = hn::ScalableTag<T>;

template <class V>
HWY_INLINE auto to_native(V vector) {
  return vector.raw;
}

template <class V, class Native>
HWY_INLINE V from_native(Native native) {
  return V{native};
}
#endif

using Floats = hn::Vec<Tag<float>>;
using Doubles = hn::Vec<Tag<double>>;

template <class V>
using NativeOf = decltype(to_native(V()));

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define LX_SLEEF_OF_ONE(V, name, symbol)      \
  extern "C" NativeOf<V> symbol(NativeOf<V>); \
  HWY_INLINE V name(V x) { return from_native<V>(symbol(to_native(x))); }
#define LX_SLEEF_OF_TWO(V, name, symbol)                   \
  extern "C" NativeOf<V> symbol(NativeOf<V>, NativeOf<V>); \
  HWY_INLINE V name(V a, V b) { return from_native<V>(symbol(to_native(a), to_native(b))); }
#define LX_SLEEF(arity, name, ulp)                             \
  LX_SLEEF_OF_##arity(Floats, name, LX_SLEEF_FLOAT(name, ulp)) \
      LX_SLEEF_OF_##arity(Doubles, name, LX_SLEEF_DOUBLE(name, ulp))
// NOLINTEND(bugprone-macro-parentheses)

// u10 means within 1.0 ULP. The hyperbolic functions give up a little of that for twice the speed.
LX_SLEEF(ONE, acos, u10)
LX_SLEEF(ONE, acosh, u10)
LX_SLEEF(ONE, asin, u10)
LX_SLEEF(ONE, asinh, u10)
LX_SLEEF(ONE, atan, u10)
LX_SLEEF(ONE, atanh, u10)
LX_SLEEF(ONE, cos, u10)
LX_SLEEF(ONE, cosh, u35)
LX_SLEEF(ONE, erf, u10)
LX_SLEEF(ONE, exp, u10)
LX_SLEEF(ONE, expm1, u10)
LX_SLEEF(ONE, lgamma, u10)
LX_SLEEF(ONE, log, u10)
LX_SLEEF(ONE, log10, u10)
LX_SLEEF(ONE, log1p, u10)
LX_SLEEF(ONE, log2, u10)
LX_SLEEF(ONE, sin, u10)
LX_SLEEF(ONE, sinh, u35)
LX_SLEEF(ONE, tan, u10)
LX_SLEEF(ONE, tanh, u35)
LX_SLEEF(TWO, atan2, u10)
LX_SLEEF(TWO, hypot, u05)
LX_SLEEF(TWO, pow, u10)

#undef LX_SLEEF
#undef LX_SLEEF_OF_ONE
#undef LX_SLEEF_OF_TWO
#undef LX_SLEEF_FLOAT
#undef LX_SLEEF_DOUBLE

}  // namespace lx::cpu::HWY_NAMESPACE::sleef
HWY_AFTER_NAMESPACE();

#endif
