// What each elementwise function does, for any back end. A kernel for one function passes a
// constant, so that one case is left for its loop. The kernels that CUDA shares pick at run time.
#pragma once

#include <cmath>
#include <concepts>
#include <limits>
#include <numbers>
#include <utility>

#include "math/map_op.h"

namespace lx::functions {

/// For integers too.
template <class T>
constexpr bool is_nan(T x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

/// An integer as an unsigned one that arithmetic will not promote to int, so overflow wraps.
template <std::integral T>
constexpr auto wrapping(T value) {
  return static_cast<std::make_unsigned_t<decltype(+value)>>(value);
}

template <class T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();

template <class T>
constexpr bool is_negative(T x) {
  if constexpr (std::is_signed_v<T>) return x < 0;
  return false;
}

template <std::integral T>
constexpr T negated(T x) {
  return static_cast<T>(-wrapping(x));
}

// A NaN wins, and a tie goes to a.
template <class T>
constexpr T larger(T a, T b) {
  return a < b || is_nan(b) ? b : a;
}

template <class T>
constexpr T smaller(T a, T b) {
  return a > b || is_nan(b) ? b : a;
}

/// For the second operand of + and *. Which of two NaNs wins would otherwise depend on the order
/// that the compiler gave them, which differs between a loop and its tail.
template <std::floating_point T>
constexpr T beside(T first, T second) {
  return is_nan(first) ? 0 : second;
}

template <class T>
struct Division {
  T quotient;
  T remainder;
};

/// Rounds down. Floats divide narrow integers exactly, and unlike integers do it in vectors.
template <std::integral T>
constexpr Division<T> divided(T a, T b) {
  using Exact =
      std::conditional_t<sizeof(T) <= 2, float, std::conditional_t<sizeof(T) == 4, double, T>>;
  const bool by_minus_one = is_negative(b) && negated(b) == 1;  // which can overflow
  const T divisor = b == 0 || by_minus_one ? T{1} : b;
  const auto truncated = static_cast<T>(static_cast<Exact>(a) / static_cast<Exact>(divisor));
  const auto rest = static_cast<T>(a - truncated * divisor);
  const bool rounded_up = (rest != 0) & (is_negative(rest) != is_negative(b));
  const auto quotient = static_cast<T>(truncated - T{rounded_up});
  return {b == 0 ? T{0} : (by_minus_one ? negated(a) : quotient),
          static_cast<T>(rest + T{rounded_up} * b)};
}

/// Below this, a truncated quotient is within 1 of the true one, and what it leaves over is exact.
template <class T>
inline constexpr T whole_limit = 2 / std::numeric_limits<T>::epsilon();

template <class T>
constexpr bool signs_differ(T a, T b) {
  return (a < 0 && b > 0) || (a > 0 && b < 0);
}

template <std::floating_point T>
constexpr T floor_quotient(T a, T b) {
  const T quotient = std::trunc(a / b);
  const bool rounded_up = signs_differ(std::fma(-quotient, b, a), b);
  return rounded_up && std::abs(quotient) < whole_limit<T> ? quotient - 1 : quotient;
}

/// What any rounded quotient leaves over is exact, so a large one takes a whole word of digits off
/// the dividend, where fmod would take a bit at a time.
template <std::floating_point T>
constexpr T floor_remainder(T a, T b) {
  T quotient = std::trunc(a / b);
  while (std::abs(quotient) >= whole_limit<T> && std::abs(quotient) < infinity<T>) {
    a = std::fma(-quotient, b, a);
    quotient = std::trunc(a / b);
  }
  const bool quick = std::abs(quotient) < whole_limit<T> && std::abs(b) < infinity<T>;
  const T rest = quick ? std::fma(-quotient, b, a) : std::fmod(a, b);
  return std::copysign(signs_differ(rest, b) ? rest + b : rest, b);
}

template <std::integral T>
constexpr T power(T base, T exponent) {
  if (is_negative(exponent) && base != 1 && negated(base) != 1) return 0;
  auto square = wrapping(base);
  decltype(square) product = 1;
  for (auto bits = static_cast<Bits<T>>(exponent); bits != 0; bits >>= 1) {
    product *= (bits & 1) != 0 ? square : 1;
    square *= square;
  }
  return static_cast<T>(product);
}

// The C library may let a signalling NaN, such as R's NA, spoil the special cases of these two.
template <std::floating_point T>
constexpr T power(T base, T exponent) {
  return base == 1 || exponent == 0 ? 1 : std::pow(base, exponent);
}

template <std::floating_point T>
constexpr T hypot(T a, T b) {
  return std::abs(a) == infinity<T> || std::abs(b) == infinity<T> ? infinity<T> : std::hypot(a, b);
}

template <std::floating_point T>
constexpr T log_gamma(T x) {
#ifdef __CUDA_ARCH__
  return std::lgamma(x);
#else
  int sign = 0;  // plain lgamma leaves this in a global
  return static_cast<T>(lgamma_r(double{x}, &sign));
#endif
}

/// Reflects a negative x, climbs past 10 by recurrence, and ends with the asymptotic series.
template <std::floating_point T>
constexpr T digamma(T argument) {
  double x = argument;
  double correction = 0;
  if (x == 0) return -1 / argument;
  if (x < 0) {
    const double fraction = x - std::rint(x);
    if (fraction == 0) return std::numeric_limits<T>::quiet_NaN();
    correction = std::numbers::pi / std::tan(std::numbers::pi * fraction);
    x = 1 - x;
  }
  double steps = 0;
  while (x < 10) {
    steps += 1 / x;
    x += 1;
  }
  const double t = 1 / (x * x);
  const double tail = 1.0 / 240 - t * (1.0 / 132 - t * (691.0 / 32760 - t / 12));
  const double series = t * (1.0 / 12 - t * (1.0 / 120 - t * (1.0 / 252 - t * tail)));
  return static_cast<T>(std::log(x) - steps - (0.5 / x + series) - correction);
}

template <std::floating_point T>
constexpr T sigmoid(T x) {
  const T small = std::exp(-std::abs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

template <std::floating_point T>
constexpr T logaddexp(T a, T b) {
  const T gap = a == b ? 0 : std::abs(a - b);  // equal infinities have no difference
  return is_nan(gap) ? gap : larger(a, b) + std::log1p(std::exp(-gap));
}

template <class K>
constexpr K choose(Bool condition, K if_true, K if_false) {
  return condition != Bool{} ? if_true : if_false;
}

template <Floating T>
constexpr T next_after(T stored, T target) {
  constexpr uint64_t sign = uint64_t{1} << (8 * sizeof(T) - 1);
  const auto from = widen(stored);
  const auto toward = widen(target);
  if (from == toward) return target;
  if (is_nan(from) || is_nan(toward)) return cast<T>(from + beside(from, toward));
  if (from == 0) return from_bits<T>(toward < 0 ? sign + 1 : 1);
  const uint64_t bits = to_bits(stored);
  return from_bits<T>((from < toward) == (from > 0) ? bits + 1 : bits - 1);
}

// clang-format off
template <std::integral A, std::integral B>
[[gnu::always_inline]] constexpr bool holds(MapOp op, A a, B b) {
  switch (op) {
    case MapOp::equal:      return std::cmp_equal(a, b);
    case MapOp::less:       return std::cmp_less(a, b);
    case MapOp::less_equal: return std::cmp_less_equal(a, b);
    case MapOp::not_equal:  return std::cmp_not_equal(a, b);
    default:                __builtin_unreachable();
  }
}

template <std::floating_point T>
[[gnu::always_inline]] constexpr bool holds(MapOp op, T a, T b) {
  switch (op) {
    case MapOp::equal:      return a == b;
    case MapOp::less:       return a < b;
    case MapOp::less_equal: return a <= b;
    case MapOp::not_equal:  return a != b;
    default:                __builtin_unreachable();
  }
}

template <std::floating_point T>
[[gnu::always_inline]] constexpr bool holds(MapOp op, T x) {
  switch (op) {
    case MapOp::isfinite: return std::abs(x) < infinity<T>;
    case MapOp::isinf:    return std::abs(x) == infinity<T>;
    case MapOp::signbit:  return std::copysign(T{1}, x) < 0;
    default:              __builtin_unreachable();
  }
}

template <std::integral T>
[[gnu::always_inline]] constexpr T evaluate(MapOp op, T x) {
  switch (op) {
    case MapOp::abs:      return is_negative(x) ? negated(x) : x;
    case MapOp::negative: return negated(x);
    case MapOp::sign:     return is_negative(x) ? negated(T{1}) : T{x != 0};
    default:              __builtin_unreachable();
  }
}

template <std::floating_point T>
[[gnu::always_inline]] constexpr T evaluate(MapOp op, T x) {
  switch (op) {
    case MapOp::abs:      return std::abs(x);
    case MapOp::negative: return -x;
    case MapOp::sign:     return x == 0 ? 0 : (is_nan(x) ? x : std::copysign(T{1}, x));
    case MapOp::ceil:     return std::ceil(x);
    case MapOp::floor:    return std::floor(x);
    case MapOp::round:    return std::rint(x);
    case MapOp::trunc:    return std::trunc(x);
    case MapOp::sqrt:     return std::sqrt(x);
    case MapOp::acos:     return std::acos(x);
    case MapOp::acosh:    return std::acosh(x);
    case MapOp::asin:     return std::asin(x);
    case MapOp::asinh:    return std::asinh(x);
    case MapOp::atan:     return std::atan(x);
    case MapOp::atanh:    return std::atanh(x);
    case MapOp::cos:      return std::cos(x);
    case MapOp::cosh:     return std::cosh(x);
    case MapOp::digamma:  return digamma(x);
    case MapOp::erf:      return std::erf(x);
    case MapOp::exp:      return std::exp(x);
    case MapOp::expm1:    return std::expm1(x);
    case MapOp::lgamma:   return log_gamma(x);
    case MapOp::log:      return std::log(x);
    case MapOp::log10:    return std::log10(x);
    case MapOp::log1p:    return std::log1p(x);
    case MapOp::log2:     return std::log2(x);
    case MapOp::sigmoid:  return sigmoid(x);
    case MapOp::sin:      return std::sin(x);
    case MapOp::sinh:     return std::sinh(x);
    case MapOp::tan:      return std::tan(x);
    case MapOp::tanh:     return std::tanh(x);
    default:              __builtin_unreachable();
  }
}

template <std::integral T>
[[gnu::always_inline]] constexpr T evaluate(MapOp op, T a, T b) {
  const auto count = static_cast<Bits<T>>(b);  // a negative one is too large
  const bool in_width = count < 8 * sizeof(T);
  switch (op) {
    case MapOp::add:          return static_cast<T>(wrapping(a) + wrapping(b));
    case MapOp::subtract:     return static_cast<T>(wrapping(a) - wrapping(b));
    case MapOp::multiply:     return static_cast<T>(wrapping(a) * wrapping(b));
    case MapOp::floor_divide: return divided(a, b).quotient;
    case MapOp::maximum:      return larger(a, b);
    case MapOp::minimum:      return smaller(a, b);
    case MapOp::pow:          return power(a, b);
    case MapOp::remainder:    return divided(a, b).remainder;
    case MapOp::bitwise_and:  return a & b;
    case MapOp::bitwise_or:   return a | b;
    case MapOp::bitwise_xor:  return a ^ b;
    case MapOp::left_shift:   return static_cast<T>(in_width ? wrapping(a) << count : 0);
    case MapOp::right_shift:  return in_width ? static_cast<T>(a >> count) : negated(T{is_negative(a)});
    default:                  __builtin_unreachable();
  }
}

template <std::floating_point T>
[[gnu::always_inline]] constexpr T evaluate(MapOp op, T a, T b) {
  switch (op) {
    case MapOp::add:          return a + beside(a, b);
    case MapOp::subtract:     return a - b;
    case MapOp::multiply:     return a * beside(a, b);
    case MapOp::divide:       return a / b;
    case MapOp::floor_divide: return floor_quotient(a, b);
    case MapOp::maximum:      return larger(a, b);
    case MapOp::minimum:      return smaller(a, b);
    case MapOp::pow:          return power(a, b);
    case MapOp::remainder:    return floor_remainder(a, b);
    case MapOp::atan2:        return std::atan2(a, b);
    case MapOp::copysign:     return std::copysign(a, b);
    case MapOp::hypot:        return hypot(a, b);
    case MapOp::logaddexp:    return logaddexp(a, b);
    default:                  __builtin_unreachable();
  }
}
// clang-format on

template <class T>
constexpr T evaluate(MapOp /*clip*/, T x, T low, T high) {
  return smaller(larger(x, low), high);
}

template <std::floating_point T>
constexpr T evaluate(MapOp /*nan_to_num*/, T x, T for_nan, T for_above, T for_below) {
  const T for_infinity = x > 0 ? for_above : for_below;
  return is_nan(x) ? for_nan : (std::abs(x) == infinity<T> ? for_infinity : x);
}

}  // namespace lx::functions

namespace lx {

/// One function, of elements as they are stored. Its result is still to be cast to its dtype.
template <MapOp op>
struct MapFunction {
  template <class First, class... Others>
  [[gnu::always_inline]] constexpr auto operator()(First first, Others... others) const {
    if constexpr (op == MapOp::where) {
      return functions::choose(first, others...);
    } else if constexpr (op == MapOp::nextafter) {
      return functions::next_after(first, others...);
    } else if constexpr (traits(op).has(map_traits::gives_bool)) {
      return functions::holds(op, widen(first), widen(others)...);
    } else {
      return functions::evaluate(op, widen(first), widen(others)...);
    }
  }
};

}  // namespace lx
