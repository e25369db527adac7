#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include "array/error.h"

namespace lx {

__extension__ using int128 = __int128;
__extension__ using uint128 = unsigned __int128;

/// The only way from a size to a narrower type.
template <std::integral To>
To narrow(std::integral auto value) {
  if (!std::in_range<To>(value)) fail(Status::internal_error, value, " does not fit its type");
  return static_cast<To>(value);
}

template <class T>
inline constexpr int64_t bytes_of = sizeof(T);

constexpr int64_t ceil_div(int64_t count, int64_t size) {
  return count / size + (count % size > 0);
}
constexpr int64_t round_up(int64_t count, int64_t size) { return ceil_div(count, size) * size; }

inline int bit_width(int64_t count) {
  return static_cast<int>(std::bit_width(static_cast<uint64_t>(count)));
}

/// For estimates of work, where the size of a broadcast may be anything.
constexpr int64_t saturating_product(int64_t a, int64_t b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

}  // namespace lx
