// What each elementwise operation does to built-in numbers, for any back end.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>
#include <utility>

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

}  // namespace lx::functors
