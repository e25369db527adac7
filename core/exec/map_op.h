#pragma once

#include <cstdint>

namespace lx {

enum class MapOp : uint8_t {
  add,
  subtract,
  multiply,
  divide,
  equal,
  not_equal,
  less,
  less_equal,
  nextafter,
  where,

  // The rest are defined by exec/functions.h, and see all their operands in one dtype.
  // clang-format off
  // One number.
  abs, negative, sign,
  // One float.
  ceil, floor, round, trunc, sqrt,
  // One float, transcendental.
  acos, acosh, asin, asinh, atan, atanh, cos, cosh, digamma, erf, exp, expm1, lgamma,
  log, log10, log1p, log2, sigmoid, sin, sinh, tan, tanh,
  // One float, giving a bool.
  isfinite, isinf, signbit,
  // Two numbers.
  floor_divide, maximum, minimum, pow, remainder,
  // Two integers.
  bitwise_and, bitwise_or, bitwise_xor, left_shift, right_shift,
  // Two floats.
  atan2, copysign, hypot, logaddexp,
  // clang-format on
  /// A number, and its lower and upper bound.
  clip,
  /// A float, and what to put for NaN, infinity and minus infinity.
  nan_to_num,
};

inline constexpr int most_map_inputs = 4;

constexpr bool is_function(MapOp op) { return op > MapOp::where; }
constexpr bool is_transcendental(MapOp op) { return op >= MapOp::acos && op <= MapOp::tanh; }
constexpr bool is_float_test(MapOp op) { return op >= MapOp::isfinite && op <= MapOp::signbit; }

}  // namespace lx
