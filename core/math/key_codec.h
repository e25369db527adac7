// Order and equality of elements, as integer arithmetic on their bits. Code that compares is then
// written per width instead of per dtype, and returns elements untouched.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "array/dtype.h"

namespace lx {

/// A set of elements: those whose masked bits lie in [low, low + span].
struct Match {
  uint64_t mask;
  uint64_t low;
  uint64_t span;

  static Match nothing() { return {0, 1, 0}; }
  static Match everything() { return {0, 0, 0}; }
  static Match zero(DType dtype);
  static Match nonzero(DType dtype);
  /// Both zeros equal each other, and so do all NaNs. With no `bits`, nothing matches.
  static Match equal_to(std::optional<uint64_t> bits, DType dtype);

  template <std::unsigned_integral K>
  constexpr bool holds(K bits) const {
    return static_cast<K>((bits & static_cast<K>(mask)) - static_cast<K>(low)) <=
           static_cast<K>(span);
  }
};

enum class Preference : uint8_t {
  smallest,         // NaN last
  largest,          // NaN first
  smallest_or_nan,  // NaN first
};

/// Gives each element a key of its own width, such that the preferred element has the lower key.
/// Equal elements have equal keys, and missing ones alone have the highest if there can be any.
/// Bools must be 0 or 1.
class KeyCodec {
 public:
  /// Keys are the bits themselves.
  KeyCodec() = default;
  KeyCodec(DType dtype, Preference preference, std::optional<uint64_t> missing_bits = std::nullopt);

  constexpr bool has_missing() const { return has_missing_; }

  template <bool floats, std::unsigned_integral K>
  constexpr K key(K bits) const {
    K key = bits ^ static_cast<K>(flip_);
    if constexpr (floats) {
      constexpr K sign = K{1} << (std::numeric_limits<K>::digits - 1);
      const K magnitude = bits & (sign - 1);
      const K ordered =
          bits >= sign ? static_cast<K>(sign - magnitude) : static_cast<K>(sign + magnitude);
      const K number = ordered ^ static_cast<K>(flip_);
      key = magnitude > static_cast<K>(infinity_) ? static_cast<K>(nan_key_) : number;
    }
    if (!has_missing_) return key;
    const auto missing = static_cast<K>(missing_key_);
    const auto closed_up = static_cast<K>(key - (key > missing));
    // With a choice here, GCC does not vectorize a loop over bytes.
    return closed_up | static_cast<K>(-K{key == missing});
  }

  /// The element that has a key. False if several have it, as zeros and NaNs do.
  template <bool floats, std::unsigned_integral K>
  constexpr bool recover(K key, K& bits) const {
    bits = key ^ static_cast<K>(flip_);
    if constexpr (floats) {
      constexpr K sign = K{1} << (std::numeric_limits<K>::digits - 1);
      if (bits == sign || key == static_cast<K>(nan_key_)) return false;
      bits = bits > sign ? static_cast<K>(bits - sign) : static_cast<K>(sign | (sign - bits));
    }
    return !has_missing_;
  }

 private:
  uint64_t flip_ = 0;
  uint64_t infinity_ = 0;
  uint64_t nan_key_ = 0;
  uint64_t missing_key_ = 0;
  bool has_missing_ = false;
};

template <class K, bool floats>
struct KeyType {};

/// Calls `visit(KeyType<K, floats>{})`, which is all that ranking needs to know of a dtype.
template <class Visitor>
decltype(auto) with_key_type(DType dtype, const Visitor& visit) {
  return with_type(
      dtype, [&]<class T>(T) -> decltype(auto) { return visit(KeyType<Bits<T>, Floating<T>>{}); });
}

/// The dtype in which elements are read for a KeyCodec.
constexpr DType ranked_as(DType dtype) { return dtype == DType::boolean ? DType::uint8 : dtype; }

}  // namespace lx
