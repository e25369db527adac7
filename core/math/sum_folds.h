// The folds that add 64-bit elements up to a float. Narrower ones need none, as a double has range
// and digits to spare for them. math/reduction.h says what a fold is.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>

#include "array/dtype.h"

namespace lx::folds {

constexpr double difference(double a, double b) { return a - b; }

/// Rounded only once. Each half of a word goes into the fraction of a double, which vectorizes.
template <std::integral T>
constexpr double difference(T a, T b) {
  constexpr uint64_t bias = std::signed_integral<T> ? uint64_t{1} << 63 : 0;
  const auto high = [](uint64_t x) {
    return from_bits<double>(to_bits(0x1p84) | (x ^ bias) >> 32);
  };
  const auto low = [](uint64_t x) { return from_bits<double>(to_bits(0x1p52) | (x & UINT32_MAX)); };
  return (high(a) - high(b)) + (low(a) - low(b));
}

/// A total of integers, over a divisor. Their wrapped sum has the total's low 64 bits, and their
/// rounded one tells how often that has wrapped.
template <class T>
struct WideSum {
  struct State {
    uint64_t wrapped;
    double rounded;
  };

  double divisor = 1;

  static constexpr State identity() { return {0, 0}; }
  static constexpr State lift(T x) { return {static_cast<uint64_t>(x), difference(x, T{0})}; }
  static constexpr State combine(State a, State b) {
    return {a.wrapped + b.wrapped, a.rounded + b.rounded};
  }
  constexpr double finalize(State line) const {
    constexpr double last_place = 0x1.8p116;  // adding it rounds to a multiple of 2^64
    const double low = difference(static_cast<int64_t>(line.wrapped), int64_t{0});
    return ((line.rounded - low + last_place) - last_place + low) / divisor;
  }
};

/// The same of doubles. If their plain sum overflows on the way, a scaled one stands in for it.
template <>
struct WideSum<double> {
  struct State {
    double plain;
    double scaled;
  };

  static constexpr double scale = 0x1p-64;

  double divisor = 1;

  static constexpr State identity() { return {0, 0}; }
  static constexpr State lift(double x) { return {x, x * scale}; }
  static constexpr State combine(State a, State b) {
    return {a.plain + b.plain, a.scaled + b.scaled};
  }
  constexpr double finalize(State line) const {
    const bool is_finite = std::isfinite(line.plain);
    return (is_finite ? line.plain : line.scaled) / divisor * (is_finite ? 1 : 1 / scale);
  }
};

template <class T>
constexpr bool is_marker(T x, T marker) {
  if constexpr (std::floating_point<T>) return x == marker || (std::isnan(x) && std::isnan(marker));
  return x == marker;
}

/// The mean of the doubles that are not missing.
struct MeanOfPresent {
  using Sum = WideSum<double>;
  struct State {
    double plain;
    double scaled;
    double count;
  };

  double marker;

  constexpr double stand_in() const { return marker; }
  static constexpr State identity() { return {0, 0, 0}; }
  constexpr State lift(double x) const {
    return is_marker(x, marker) ? identity() : State{x, x * Sum::scale, 1};
  }
  static constexpr State combine(State a, State b) {
    return {a.plain + b.plain, a.scaled + b.scaled, a.count + b.count};
  }
  static constexpr double finalize(State line) {
    return Sum{line.count}.finalize({line.plain, line.scaled});
  }
};

/// Calls `visit(T{})` with the type of a 64-bit integer dtype.
template <class Visitor>
void with_long_type(DType dtype, const Visitor& visit) {
  dtype == DType::int64 ? visit(int64_t{}) : visit(uint64_t{});
}

/// The same for any 64-bit dtype.
template <class Visitor>
void with_wide_type(DType dtype, const Visitor& visit) {
  dtype == DType::float64 ? visit(double{}) : with_long_type(dtype, visit);
}

}  // namespace lx::folds
