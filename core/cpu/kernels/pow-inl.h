// pow, within 1 ULP. The common exponents, a half and the small whole numbers, are spared SLEEF's
// logarithm and exponential. Each lane's method depends on its own operands alone.

// Highway's guard for a header that is compiled once per target.
#if defined(LX_CPU_KERNELS_POW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LX_CPU_KERNELS_POW_INL_H
#undef LX_CPU_KERNELS_POW_INL_H
#else
#define LX_CPU_KERNELS_POW_INL_H
#endif

#include <hwy/highway.h>

#include <limits>

#include "cpu/kernels/sleef-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE::powers {

namespace hn = hwy::HWY_NAMESPACE;

/// Results, in those lanes that a method can serve.
template <class V>
struct Served {
  V values;
  hn::Mask<hn::DFromV<V>> lanes;
};

/// Unlike sqrt, pow gives +0 for -0, and infinity for minus infinity.
template <class V>
HWY_INLINE V root(V base) {
  const hn::DFromV<V> d;
  return hn::IfThenElse(hn::IsInf(base), hn::Abs(base), hn::Sqrt(base + hn::Zero(d)));
}

/// For whole exponents below 8 in magnitude. It squares and multiplies in two words, the second of
/// which holds what the first has rounded away, so that only the last step rounds.
template <class V>
HWY_INLINE Served<V> whole_power(V base, V exponent) {
  using Limits = std::numeric_limits<hn::TFromV<V>>;
  const hn::DFromV<V> d;
  const V zero = hn::Zero(d);
  const V one = hn::Set(d, 1);
  V rest = hn::Abs(exponent);
  const auto factor_for = [&](V bit) HWY_ATTR {
    const auto is_set = rest >= bit;
    rest -= hn::IfThenElseZero(is_set, bit);
    return hn::IfThenElse(is_set, base, one);
  };
  V high = factor_for(hn::Set(d, 4));
  V low = zero;
  for (const V bit : {hn::Set(d, 2), one}) {
    const V square = high * high;
    const V lost = hn::MulAdd(high + high, low, hn::MulSub(high, high, square));
    const V factor = factor_for(bit);
    high = square * factor;
    low = hn::MulAdd(lost, factor, hn::MulSub(square, factor, high));
  }
  // Beyond these, the second word of the product or of its inverse could underflow.
  constexpr auto least = Limits::min() / Limits::epsilon() / Limits::epsilon();
  const auto is_in_range = hn::And(hn::Abs(high) > hn::Set(d, least),  //
                                   hn::Abs(high) < hn::Set(d, 1 / least));
  V values = hn::CopySign(high + low, high);
  if (!hn::AllFalse(d, exponent < zero)) {
    const V inverse = one / high;
    const V residual = hn::NegMulAdd(inverse, low, hn::NegMulAdd(inverse, high, one));
    values = hn::IfThenElse(exponent < zero, hn::MulAdd(inverse, residual, inverse), values);
  }
  return {values, hn::Or(is_in_range, hn::And(base == zero, exponent > zero))};
}

template <class V>
HWY_INLINE V pow(V base, V exponent) {
  const hn::DFromV<V> d;
  const auto is_root = exponent == hn::Set(d, 0.5);
  if (hn::AllTrue(d, is_root)) return root(base);
  Served<V> whole{base, hn::FirstN(d, 0)};
  if constexpr (HWY_NATIVE_FMA) {
    const auto is_whole =
        hn::And(hn::Round(exponent) == exponent, hn::Abs(exponent) < hn::Set(d, 8));
    if (!hn::AllFalse(d, is_whole)) whole = whole_power(base, exponent);
    whole.lanes = hn::And(whole.lanes, is_whole);
    if (hn::AllTrue(d, whole.lanes)) return whole.values;
  }
  const V values = hn::IfThenElse(whole.lanes, whole.values, sleef::pow(base, exponent));
  return hn::AllFalse(d, is_root) ? values : hn::IfThenElse(is_root, root(base), values);
}

}  // namespace lx::cpu::HWY_NAMESPACE::powers
HWY_AFTER_NAMESPACE();

#endif
