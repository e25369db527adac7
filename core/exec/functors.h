// Arithmetic and comparisons of built-in numbers, as types that any back end makes kernels from.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>
#include <utility>

#include "array/element.h"

namespace lx::functors {

/// An integer as an unsigned one that arithmetic will not promote to int, so overflow wraps.
template <class T>
constexpr auto wrapping(T value) {
  if constexpr (std::integral<T>) {
    return static_cast<std::make_unsigned_t<decltype(+value)>>(value);
  } else {
    return value;
  }
}

struct Add {
  constexpr auto operator()(auto a, auto b) const { return wrapping(a) + wrapping(b); }
};

struct SaturatingAdd {
  template <std::integral T>
  constexpr T operator()(T a, T b) const {
    const auto sum = static_cast<T>(Add{}(a, b));
    if (b > 0) return sum < a ? std::numeric_limits<T>::max() : sum;
    return sum > a ? std::numeric_limits<T>::min() : sum;
  }
};

struct Subtract {
  constexpr auto operator()(auto a, auto b) const { return wrapping(a) - wrapping(b); }
};

struct Multiply {
  constexpr auto operator()(auto a, auto b) const { return wrapping(a) * wrapping(b); }
};

struct Equal {
  constexpr bool operator()(std::integral auto a, std::integral auto b) const {
    return std::cmp_equal(a, b);
  }
  constexpr bool operator()(auto a, auto b) const { return a == b; }
};

struct NotEqual {
  constexpr bool operator()(auto a, auto b) const { return !Equal{}(a, b); }
};

struct Less {
  constexpr bool operator()(std::integral auto a, std::integral auto b) const {
    return std::cmp_less(a, b);
  }
  constexpr bool operator()(auto a, auto b) const { return a < b; }
};

struct LessEqual {
  constexpr bool operator()(std::integral auto a, std::integral auto b) const {
    return std::cmp_less_equal(a, b);
  }
  constexpr bool operator()(auto a, auto b) const { return a <= b; }
};

/// For integers too.
constexpr bool is_nan(auto x) { return NotEqual{}(x, x); }

/// Steps among the values of T, though its operands come widened.
template <Floating T>
struct NextAfter {
  constexpr T operator()(auto from, auto toward) const {
    constexpr uint64_t sign = uint64_t{1} << (8 * sizeof(T) - 1);
    if (from == toward) return cast<T>(toward);
    if (is_nan(from) || is_nan(toward)) return cast<T>(from + toward);
    if (from == 0) return from_bits<T>(toward < 0 ? sign + 1 : 1);
    const uint64_t bits = to_bits(cast<T>(from));
    return from_bits<T>((from < toward) == (from > 0) ? bits + 1 : bits - 1);
  }
};

}  // namespace lx::functors
