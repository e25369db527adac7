// The folds that multiply. math/reduction.h says what a fold is.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>

#include "array/dtype.h"

namespace lx::folds {

constexpr double power_of_two(int64_t power) { return from_bits<double>((power + 1023) << 52); }

/// fraction * 2^exponent, which neither overflows nor underflows. Parts of a product can therefore
/// be joined in any order: in plain doubles, a zero and a part that overflowed would give NaN.
struct Scaled {
  double fraction;
  int64_t exponent;

  /// With a fraction in [1, 2), or one that is zero, infinite or NaN. Unlike frexp, it vectorizes.
  static constexpr Scaled of(double fraction, int64_t exponent = 0) {
    constexpr uint64_t field = uint64_t{0x7ff} << 52;
    const int64_t boost = (to_bits(fraction) & field) == 0 ? 64 : 0;  // for subnormals
    const uint64_t bits = to_bits(fraction * power_of_two(boost));
    const uint64_t biased = bits & field;
    const uint64_t split = biased - 1 < field - 1 ? bits - biased + to_bits(1.0) : bits;
    return {from_bits<double>(split), exponent + static_cast<int64_t>(biased >> 52) - boost - 1023};
  }

  /// The fraction is left to grow, which rounds it no differently.
  constexpr Scaled times(Scaled other) const {
    return {fraction * other.fraction, exponent + other.exponent};
  }

  /// For a fraction that `of` made, or the product of up to a hundred of them.
  constexpr double value() const {
    constexpr int64_t beyond_any_double = 1200;
    const int64_t power = std::min(std::max(exponent, -beyond_any_double), +beyond_any_double);
    return fraction * power_of_two(power >> 1) * power_of_two(power - (power >> 1));
  }
};

/// Of floats, or of unsigned integers, which wrap.
template <class T>
struct Product {
  using State = std::common_type_t<T, uint32_t>;

  static constexpr State identity() { return 1; }
  static constexpr State lift(T element) { return element; }
  static constexpr State combine(State a, State b) { return a * b; }
  static constexpr uint64_t finalize(State product) { return product; }
};

template <std::floating_point T>
struct Product<T> {
  using State = Scaled;

  static constexpr State identity() { return {1, 0}; }
  static constexpr State lift(T element) { return Scaled::of(element); }
  static constexpr State combine(State a, State b) {
    return Scaled::of(a.fraction * b.fraction, a.exponent + b.exponent);
  }
  static constexpr double finalize(State product) { return product.value(); }
};

/// Calls `visit(T{})` with the type in which elements of a dtype are multiplied.
template <class Visitor>
decltype(auto) with_factor_type(DType dtype, const Visitor& visit) {
  if (!is_float(dtype)) return with_bits(dtype, visit);
  return dtype == DType::float64 ? visit(double{}) : visit(float{});
}

}  // namespace lx::folds
