// exp, log and log1p of float32, within 1 ULP. Inlined, with no double-float arithmetic, they are
// quick enough for a chain of them to keep up with memory. They need a fused multiply-add, so other
// targets, and float64, get SLEEF's. The polynomials are minimax fits of the relative error.

// Highway's guard for a header that is compiled once per target.
#if defined(LX_CPU_KERNELS_EXP_LOG_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LX_CPU_KERNELS_EXP_LOG_INL_H
#undef LX_CPU_KERNELS_EXP_LOG_INL_H
#else
#define LX_CPU_KERNELS_EXP_LOG_INL_H
#endif

#include <hwy/highway.h>

#include <concepts>
#include <limits>

#include "cpu/kernels/sleef-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE::exp_log {

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_NEON

namespace hn = hwy::HWY_NAMESPACE;
using sleef::Doubles;
using sleef::Floats;
using FloatTag = sleef::Tag<float>;
using IntegerTag = hn::RebindToSigned<FloatTag>;
using Integers = hn::Vec<IntegerTag>;

/// The first part of log(2) is so short that its product with any exponent is exact.
inline constexpr float log2_high = 0.693145752f;
inline constexpr float log2_low = 1.42860677e-6f;

HWY_INLINE Floats all(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Integers bits_of(Floats x) { return hn::BitCast(IntegerTag(), x); }
HWY_INLINE Floats float_with(Integers bits) { return hn::BitCast(FloatTag(), bits); }

HWY_INLINE Floats power_of_two(Integers exponent) {
  return float_with(bits_of(all(1)) + hn::ShiftLeft<23>(exponent));
}

/// From the highest coefficient down.
template <class... Lower>
HWY_INLINE Floats polynomial(Floats x, float highest, Lower... lower) {
  Floats sum = all(highest);
  ((sum = hn::MulAdd(sum, x, all(lower))), ...);
  return sum;
}

/// exp(x) as 2^exponent * near_one.
struct Scaled {
  HWY_INLINE explicit Scaled(Floats x) {
    const Floats rounder = all(0x1.8p23f);
    const Floats shifted = hn::MulAdd(x, all(1.44269504f), rounder);
    const Floats doublings = shifted - rounder;
    const Floats rest =
        hn::NegMulAdd(doublings, all(log2_low), hn::NegMulAdd(doublings, all(log2_high), x));
    const Floats curve = polynomial(rest, 0.000197903122f, 0.00139446883f, 0.00833349768f,
                                    0.0416662954f, 0.166666657f, 0.5f);
    near_one = all(1) + hn::MulAdd(rest * rest, curve, rest);
    exponent = bits_of(shifted) - bits_of(rounder);
  }

  Floats near_one;
  Integers exponent;
};

HWY_INLINE Floats exp(Floats x) {
  // Where every result is a normal number, this gives the same bits in fewer steps.
  if (HWY_LIKELY(hn::AllTrue(FloatTag(), hn::Abs(x) < all(87)))) {
    const Scaled power(x);
    return float_with(bits_of(power.near_one) + hn::ShiftLeft<23>(power.exponent));
  }
  // Past these the result is 0 or infinite. A NaN stays.
  const Scaled power(
      hn::IfThenElse(x < all(-104), all(-104), hn::IfThenElse(x > all(89), all(89), x)));
  // In two halves, since the whole power of two may not be a float.
  const Integers half = hn::ShiftRight<1>(power.exponent);
  return power.near_one * power_of_two(half) * power_of_two(power.exponent - half);
}

/// A normal number as 2^exponent * (1 + fraction), with the second factor nearest to 1.
struct Split {
  HWY_INLINE explicit Split(Floats x) {
    const Integers whole = hn::ShiftRight<23>(bits_of(x) - bits_of(all(0.707106781f)));
    exponent = hn::ConvertTo(FloatTag(), whole);
    fraction = float_with(bits_of(x) - hn::ShiftLeft<23>(whole)) - all(1);
  }

  /// Its logarithm, and `correction`. Only the last addition rounds at the size of the result.
  HWY_INLINE Floats log(Floats correction) const {
    const Floats curve =
        polynomial(fraction, -0.0763449669f, 0.127615765f, -0.131601825f, 0.142017573f,
                   -0.166233569f, 0.200012267f, -0.250008196f, 0.333333313f, -0.5f);
    const Floats whole = exponent * all(log2_high);
    const Floats head = whole + fraction;
    const Floats lost = (whole - head) + fraction;
    return head + hn::MulAdd(fraction * fraction, curve,
                             hn::MulAdd(exponent, all(log2_low), correction + lost));
  }

  Floats exponent;
  Floats fraction;
};

/// `logarithm` is that of x, where x is positive and finite.
HWY_INLINE Floats with_edges(Floats x, Floats logarithm) {
  const Floats infinity = all(std::numeric_limits<float>::infinity());
  const auto is_ordinary = hn::And(x > all(0), x < infinity);
  if (HWY_LIKELY(hn::AllTrue(FloatTag(), is_ordinary))) return logarithm;
  const Floats edge = hn::IfThenElse(x < all(0), all(std::numeric_limits<float>::quiet_NaN()), x);
  return hn::IfThenElse(is_ordinary, logarithm,
                        hn::IfThenElse(x == all(0), hn::Neg(infinity), edge + edge));
}

HWY_INLINE Floats log(Floats x) {
  const auto is_subnormal = x < all(std::numeric_limits<float>::min());
  Split split(hn::IfThenElse(is_subnormal, x * all(0x1p24f), x));
  split.exponent -= hn::IfThenElseZero(is_subnormal, all(24));
  return with_edges(x, split.log(all(0)));
}

HWY_INLINE Floats log1p(Floats x) {
  const Floats sum = all(1) + x;
  Split split(sum);
  // Near 0, x itself is the fraction. Elsewhere, what the sum has lost is made up for.
  const auto is_near = split.exponent == all(0);
  split.fraction = hn::IfThenElse(is_near, x, split.fraction);
  const Floats correction = hn::IfThenZeroElse(is_near, (x - (sum - all(1))) / sum);
  return with_edges(sum, hn::CopySignToAbs(hn::Abs(split.log(correction)), x));
}

/// Whether these are our own for T, and so give infinity only where they should.
template <class T>
inline constexpr bool is_own = std::same_as<T, float>;

HWY_INLINE Doubles exp(Doubles x) { return sleef::exp(x); }
HWY_INLINE Doubles log(Doubles x) { return sleef::log(x); }
HWY_INLINE Doubles log1p(Doubles x) { return sleef::log1p(x); }

#else

template <class T>
inline constexpr bool is_own = false;

using sleef::exp;
using sleef::log;
using sleef::log1p;

#endif

}  // namespace lx::cpu::HWY_NAMESPACE::exp_log
HWY_AFTER_NAMESPACE();

#endif
