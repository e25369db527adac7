// Highway's guard for a header that is compiled once per target.
#if defined(LX_CPU_KERNELS_COS_SIN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LX_CPU_KERNELS_COS_SIN_INL_H
#undef LX_CPU_KERNELS_COS_SIN_INL_H
#else
#define LX_CPU_KERNELS_COS_SIN_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// 1 / first! - square / (first + 2)! + square^2 / (first + 4)! ..., up to the term of `last`.
template <int first, int last, class D>
HWY_INLINE hn::Vec<D> alternating_series(D d, hn::Vec<D> square) {
  constexpr auto coefficient = [] {
    double factorial = 1;
    for (int factor = 2; factor <= first; ++factor) factorial *= factor;
    return static_cast<hn::TFromD<D>>(1 / factorial);
  }();
  if constexpr (first == last) {
    return hn::Set(d, coefficient);
  } else {
    return hn::NegMulAdd(square, alternating_series<first + 2, last>(d, square),
                         hn::Set(d, coefficient));
  }
}

/// The cosine and sine of an angle in [-pi, pi], from Taylor's series in the nearest quarter turn.
template <class D, class T = hn::TFromD<D>>
HWY_INLINE std::array<hn::Vec<D>, 2> cos_and_sin(D d, hn::Vec<D> angle) {
  constexpr int degree = sizeof(T) == 4 ? 8 : 16;
  constexpr T quarter = std::numbers::pi_v<T> / 2;
  constexpr double lost_in_a_double = 6.123233995736766e-17;
  constexpr auto quarter_lost =
      static_cast<T>(std::numbers::pi / 2 - double{quarter} + lost_in_a_double);
  const auto turns = hn::Round(angle * hn::Set(d, 1 / quarter));
  // At most two turns, so both products are exact.
  const auto rest = hn::NegMulAdd(turns, hn::Set(d, quarter_lost),
                                  hn::NegMulAdd(turns, hn::Set(d, quarter), angle));
  const auto cosine = alternating_series<0, degree>(d, rest * rest);
  const auto sine = rest * alternating_series<1, degree + 1>(d, rest * rest);
  // The cosine and sine of the turns are 0, 1 or -1.
  const auto along = hn::Set(d, 1) - hn::Abs(turns);
  const auto across = hn::NegMulAdd(turns, hn::Abs(turns), turns + turns);
  return {hn::NegMulAdd(sine, across, cosine * along), hn::MulAdd(cosine, across, sine * along)};
}

}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
