// The C++ type of each dtype's elements, and the conversions between them. All are free of
// branches that would keep a loop from vectorizing, and of undefined behaviour.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace lx {

/// Not `bool`, since foreign memory may hold any nonzero byte for true.
enum class Bool : uint8_t {};
enum class Float16 : uint16_t {};
enum class BFloat16 : uint16_t {};

template <class T>
concept Half = std::same_as<T, Float16> || std::same_as<T, BFloat16>;

template <class T>
concept Floating = Half<T> || std::floating_point<T>;

/// The unsigned integer of T's width.
template <class T>
using Bits =
    std::conditional_t<sizeof(T) == 1, uint8_t,
                       std::conditional_t<sizeof(T) == 2, uint16_t,
                                          std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

/// For work that wraps, and so does not depend on an integer's sign.
template <class T>
using Unsigned = std::conditional_t<std::integral<T>, Bits<T>, T>;

/// An element as the low bytes of a word, and back.
template <class T>
constexpr uint64_t to_bits(T element) {
  return std::bit_cast<Bits<T>>(element);
}

template <class T>
constexpr T from_bits(uint64_t bits) {
  return std::bit_cast<T>(static_cast<Bits<T>>(bits));
}

/// An element as a built-in number of the same value.
template <class T>
constexpr T widen(T value) {
  return value;
}

constexpr uint8_t widen(Bool value) { return value != Bool{}; }

constexpr float widen(BFloat16 value) {
  return std::bit_cast<float>(static_cast<uint32_t>(value) << 16);
}

constexpr float widen(Float16 value) {
  constexpr uint32_t rebias = (127 - 15) << 23;
  const auto bits = static_cast<uint32_t>(value);
  const uint32_t magnitude = bits & 0x7fff;
  const uint32_t quiet = magnitude > 0x7c00 ? 0x400000 : 0;  // as processors make a NaN
  const uint32_t normal = ((magnitude << 13) + (magnitude >= 0x7c00 ? 2 * rebias : rebias)) | quiet;
  const float subnormal = static_cast<float>(static_cast<int32_t>(magnitude)) * 0x1p-24F;
  const uint32_t wide = magnitude < 0x400 ? std::bit_cast<uint32_t>(subnormal) : normal;
  return std::bit_cast<float>(wide | (bits & 0x8000) << 16);
}

namespace detail {

constexpr uint32_t float_infinity = 0x7f800000;

template <std::same_as<BFloat16>>
constexpr BFloat16 round_to(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t rounded = bits + 0x7fff + (bits >> 16 & 1);
  const bool nan = (bits & 0x7fffffff) > float_infinity;
  return static_cast<BFloat16>(static_cast<uint16_t>((nan ? bits | 0x400000 : rounded) >> 16));
}

template <std::same_as<Float16>>
constexpr Float16 round_to(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t magnitude = bits & 0x7fffffff;
  const uint32_t normal = (magnitude - ((127 - 15) << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  // Floats near 0.5 are 2^-24 apart, as subnormal halves are, so the addition does the rounding.
  const uint32_t subnormal =
      std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) & 0x7ff;
  const uint32_t finite = magnitude < std::bit_cast<uint32_t>(0x1p-14F) ? subnormal : normal;
  const uint32_t capped = finite < 0x7c00 ? finite : 0x7c00;
  const uint32_t half = magnitude > float_infinity ? 0x7e00 | (magnitude >> 13 & 0x3ff) : capped;
  return static_cast<Float16>(static_cast<uint16_t>(half | (bits >> 16 & 0x8000)));
}

/// Truncates to float, and sets the last bit if anything was lost. Rounding that on to half
/// precision gives what a single rounding would.
template <class T>
constexpr float round_to_odd(T value) {
  if constexpr (sizeof(T) <= 2 || std::same_as<T, float>) {
    return static_cast<float>(value);
  } else if constexpr (std::same_as<T, double>) {
    const auto nearest = static_cast<float>(value);
    const double back = nearest;
    const bool above = back > value;
    const bool below = back < value;
    const uint32_t overshot = value > 0 ? above : below;
    const uint32_t inexact = above | below;
    return std::bit_cast<float>((std::bit_cast<uint32_t>(nearest) - overshot) | inexact);
  } else if constexpr (sizeof(T) == 4) {
    return round_to_odd(static_cast<double>(value));
  } else {
    constexpr T low_bits = 0x7ff;
    const T sticky = (value | ((value & low_bits) + low_bits)) & ~low_bits;
    const auto nearest = static_cast<double>(value);
    const bool exact = nearest > -0x1p53 && nearest < 0x1p53;
    return round_to_odd(exact ? nearest : static_cast<double>(sticky));
  }
}

template <std::integral To, std::floating_point From>
constexpr To saturate(From value) {
  using Limits = std::numeric_limits<To>;
  constexpr auto lowest = static_cast<From>(Limits::min());
  constexpr From beyond = 2 * static_cast<From>((Limits::max() >> 1) + 1);
  const From raised = value > lowest ? value : (value <= lowest ? lowest : 0);
  const auto truncated = static_cast<To>(raised < beyond ? raised : 0);
  return raised < beyond ? truncated : Limits::max();
}

}  // namespace detail

/// Integers wrap, floats saturate to integers with NaN giving 0, and floats round once.
template <class To, class From>
constexpr To cast(From element) {
  const auto value = widen(element);
  if constexpr (std::same_as<To, Bool>) {
    return static_cast<Bool>(value != 0);
  } else if constexpr (std::same_as<To, From>) {
    return element;
  } else if constexpr (Half<To>) {
    return detail::round_to<To>(detail::round_to_odd(value));
  } else if constexpr (std::integral<To> && Floating<From>) {
    return detail::saturate<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace lx
