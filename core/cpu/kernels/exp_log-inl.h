// Exponentials, logarithms and inverse hyperbolic functions of float32, within 1 ULP. Inlined, with
// little double-float arithmetic, they are about twice as quick as SLEEF's. They need a fused
// multiply-add, so other targets, and float64, get those. The polynomials are minimax fits of the
// relative error.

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
#include <numbers>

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

/// A number with more bits than a float: `low` is far smaller than `high`.
struct Wide {
  HWY_INLINE Floats rounded() const { return high + low; }

  Floats high;
  Floats low;
};

/// Exact, unless `smaller` has the higher exponent.
HWY_INLINE Wide wide_sum(Floats larger, Floats smaller) {
  const Floats sum = larger + smaller;
  return {sum, (larger - sum) + smaller};
}

/// exp(x) as 2^exponent * exp(rest + dropped).
struct Scaled {
  HWY_INLINE explicit Scaled(Floats x) {
    const Floats rounder = all(0x1.8p23f);
    const Floats shifted = hn::MulAdd(x, all(1.44269504f), rounder);
    const Floats doublings = shifted - rounder;
    const Floats nearly = hn::NegMulAdd(doublings, all(log2_high), x);
    rest = hn::NegMulAdd(doublings, all(log2_low), nearly);
    dropped = hn::NegMulAdd(doublings, all(log2_low), nearly - rest);
    curve = polynomial(rest, 0.000197903122f, 0.00139446883f, 0.00833349768f, 0.0416662954f,
                       0.166666657f, 0.5f);
    near_one = all(1) + hn::MulAdd(rest * rest, curve, rest);
    exponent = bits_of(shifted) - bits_of(rounder);
  }

  Floats rest;
  Floats dropped;
  /// exp(rest) is near_one, which is 1 + rest + rest^2 * curve.
  Floats curve;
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

  /// Its logarithm, and `correction`. Neither part has been rounded at the size of their sum.
  HWY_INLINE Wide log(Floats correction) const {
    const Floats curve =
        polynomial(fraction, -0.0763449669f, 0.127615765f, -0.131601825f, 0.142017573f,
                   -0.166233569f, 0.200012267f, -0.250008196f, 0.333333313f, -0.5f);
    const auto [head, lost] = wide_sum(exponent * all(log2_high), fraction);
    return {head, hn::MulAdd(fraction * fraction, curve,
                             hn::MulAdd(exponent, all(log2_low), correction + lost))};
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

/// For an x that is positive and finite.
HWY_INLINE Wide wide_log(Floats x) {
  const auto is_subnormal = x < all(std::numeric_limits<float>::min());
  Split split(hn::IfThenElse(is_subnormal, x * all(0x1p24f), x));
  split.exponent -= hn::IfThenElseZero(is_subnormal, all(24));
  return split.log(all(0));
}

HWY_INLINE Floats log(Floats x) { return with_edges(x, wide_log(x).rounded()); }

HWY_INLINE Floats scaled_log(Floats x, double scale) {
  const auto leading = static_cast<float>(scale);
  const auto rest = static_cast<float>(scale - double{leading});
  const Wide natural = wide_log(x);
  const auto [high, low] = wide_sum(natural.high, natural.low);
  const Floats small = hn::MulAdd(low, all(leading), high * all(rest));
  return with_edges(x, hn::MulAdd(high, all(leading), small));
}

HWY_INLINE Floats log2(Floats x) { return scaled_log(x, std::numbers::log2e); }
HWY_INLINE Floats log10(Floats x) { return scaled_log(x, std::numbers::log10e); }

HWY_INLINE Floats log1p_of(Wide argument) {
  const Floats x = argument.high;
  const Floats sum = all(1) + x;
  Split split(sum);
  // Near 0, x itself is the fraction. Elsewhere, what the sum has lost is made up for.
  const auto is_near = split.exponent == all(0);
  split.fraction = hn::IfThenElse(is_near, x, split.fraction);
  const Floats lost = hn::IfThenZeroElse(is_near, x - (sum - all(1))) + argument.low;
  return with_edges(sum, hn::CopySignToAbs(hn::Abs(split.log(lost / sum).rounded()), x));
}

/// Adding -0 changes nothing, so the compiler leaves it out.
HWY_INLINE Floats log1p(Floats x) { return log1p_of({x, all(-0.0f)}); }

/// Past 88 it gives infinity, which is a little too soon.
HWY_INLINE Floats expm1(Floats x) {
  const Scaled power(hn::IfThenElse(x < all(-18), all(-18), x));
  const Floats scale = power_of_two(power.exponent);
  const auto [head, lost] = wide_sum(all(1), power.rest);
  const Floats whole = scale * head;
  const auto is_large = x > all(0);
  const Wide less_one =
      wide_sum(hn::IfThenElse(is_large, whole, all(-1)), hn::IfThenElse(is_large, all(-1), whole));
  const Floats small =
      hn::MulAdd(power.rest * power.rest, power.curve, hn::MulAdd(power.dropped, head, lost));
  const Floats result = less_one.high + hn::MulAdd(scale, small, less_one.low);
  return hn::IfThenElse(x > all(88), all(std::numeric_limits<float>::infinity()),
                        hn::CopySignToAbs(hn::Abs(result), x));
}

/// Of x * x + one, where `one` is 1 or -1.
HWY_INLINE Wide root_of_square_plus(Floats x, float one) {
  const Floats square = x * x;
  const Floats sum = hn::MulAdd(x, x, all(one));
  const Floats lost = one > 0 ? hn::MulAdd(x, x, all(1) - sum)
                              : ((square - all(1)) - sum) + hn::MulSub(x, x, square);
  const Floats root = hn::Sqrt(sum);
  const Floats slope = hn::Max(root + root, all(std::numeric_limits<float>::min()));
  return {root, (hn::NegMulAdd(root, root, sum) + lost) / slope};
}

/// This and acosh give infinity where x * x does.
HWY_INLINE Floats asinh(Floats x) {
  const Floats size = hn::Abs(x);
  const Wide root = root_of_square_plus(size, 1);
  const auto [high, low] = wide_sum(size, root.high - all(1));
  return hn::CopySignToAbs(log1p_of({high, low + root.low}), x);
}

HWY_INLINE Floats acosh(Floats x) {
  const Wide root = root_of_square_plus(x, -1);
  const auto [high, low] = wide_sum(root.high, x - all(1));
  return hn::IfThenElse(x < all(1), all(std::numeric_limits<float>::quiet_NaN()),
                        log1p_of({high, low + root.low}));
}

HWY_INLINE Floats atanh(Floats x) {
  const Floats size = hn::Abs(x);
  const Wide gap = wide_sum(all(1), hn::Neg(size));
  const Floats odds = (size + size) / gap.high;
  const Floats left = hn::NegMulAdd(odds, gap.low, hn::NegMulAdd(odds, gap.high, size + size));
  return hn::CopySignToAbs(hn::Abs(all(0.5f) * log1p_of({odds, left / gap.high})), x);
}

/// Whether these are our own for T. Then exp and log1p give infinity only where they should.
template <class T>
inline constexpr bool is_own = std::same_as<T, float>;

HWY_INLINE Doubles acosh(Doubles x) { return sleef::acosh(x); }
HWY_INLINE Doubles asinh(Doubles x) { return sleef::asinh(x); }
HWY_INLINE Doubles atanh(Doubles x) { return sleef::atanh(x); }
HWY_INLINE Doubles exp(Doubles x) { return sleef::exp(x); }
HWY_INLINE Doubles expm1(Doubles x) { return sleef::expm1(x); }
HWY_INLINE Doubles log(Doubles x) { return sleef::log(x); }
HWY_INLINE Doubles log10(Doubles x) { return sleef::log10(x); }
HWY_INLINE Doubles log1p(Doubles x) { return sleef::log1p(x); }
HWY_INLINE Doubles log2(Doubles x) { return sleef::log2(x); }

#else

template <class T>
inline constexpr bool is_own = false;

using sleef::acosh;
using sleef::asinh;
using sleef::atanh;
using sleef::exp;
using sleef::expm1;
using sleef::log;
using sleef::log10;
using sleef::log1p;
using sleef::log2;

#endif

}  // namespace lx::cpu::HWY_NAMESPACE::exp_log
HWY_AFTER_NAMESPACE();

#endif
