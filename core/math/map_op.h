// The elementwise functions, as data. A new one takes a name and a row here, and a case in
// functions.h; both back ends make their kernels from those.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "array/dtype.h"

namespace lx {

// clang-format off
enum class MapOp : uint8_t {
  abs, acos, acosh, add, asin, asinh, atan, atan2, atanh, bitwise_and, bitwise_or, bitwise_xor,
  ceil, clip, copysign, cos, cosh, digamma, divide, equal, erf, exp, expm1, floor, floor_divide,
  hypot, isfinite, isinf, left_shift, less, less_equal, lgamma, log, log10, log1p, log2, logaddexp,
  maximum, minimum, multiply, nan_to_num, negative, nextafter, not_equal, pow, remainder,
  right_shift, round, sigmoid, sign, signbit, sin, sinh, sqrt, subtract, tan, tanh, trunc, where,
};
// clang-format on

inline constexpr int most_map_inputs = 4;

namespace map_traits {

enum Flag : uint8_t {
  /// Without it, the result has the dtype of the last operand.
  gives_bool = 1,
  /// One operand may be int64 and the other uint64. Without it, they have one dtype.
  mixes_signs = 2,
  /// The first operand is a bool, and the others are only moved.
  chooses = 4,
  /// The bits of the result do not depend on whether integers are signed.
  wraps = 8,
  /// It takes half precision as it is stored, and not through float32.
  unwidened = 16,
  /// Slow enough for floats that a vector library or a table of results pays.
  costly = 32,
  /// Quick and common enough to be worth a CUDA kernel of its own.
  basic = 64,
  /// CUDA's routine takes a stack or much code, so only maps have it, and not their consumers.
  bulky = 128,
  comparison = gives_bool | mixes_signs | basic,
};

struct Row {
  MapOp op;
  int arity;
  Kinds takes;
  int flags = 0;

  constexpr bool has(Flag flag) const { return (flags & flag) == flag; }
};

using namespace kinds;

// clang-format off
inline constexpr Row rows[] = {
    {MapOp::abs,          1, signed_numbers},
    {MapOp::acos,         1, floats,   costly | bulky},
    {MapOp::acosh,        1, floats,   costly | bulky},
    {MapOp::add,          2, any_kind, wraps | basic},
    {MapOp::asin,         1, floats,   costly | bulky},
    {MapOp::asinh,        1, floats,   costly | bulky},
    {MapOp::atan,         1, floats,   costly | bulky},
    {MapOp::atan2,        2, floats,   costly | bulky},
    {MapOp::atanh,        1, floats,   costly | bulky},
    {MapOp::bitwise_and,  2, integers, wraps},
    {MapOp::bitwise_or,   2, integers, wraps},
    {MapOp::bitwise_xor,  2, integers, wraps},
    {MapOp::ceil,         1, floats},
    {MapOp::clip,         3, numbers},
    {MapOp::copysign,     2, floats},
    {MapOp::cos,          1, floats,   costly | bulky},
    {MapOp::cosh,         1, floats,   costly | bulky},
    {MapOp::digamma,      1, floats,   costly | bulky},
    {MapOp::divide,       2, floats},
    {MapOp::equal,        2, any_kind, comparison},
    {MapOp::erf,          1, floats,   costly | bulky},
    {MapOp::exp,          1, floats,   costly},
    {MapOp::expm1,        1, floats,   costly},
    {MapOp::floor,        1, floats},
    {MapOp::floor_divide, 2, numbers},
    {MapOp::hypot,        2, floats,   costly | bulky},
    {MapOp::isfinite,     1, floats,   gives_bool},
    {MapOp::isinf,        1, floats,   gives_bool},
    {MapOp::left_shift,   2, integers, wraps},
    {MapOp::less,         2, any_kind, comparison},
    {MapOp::less_equal,   2, any_kind, comparison},
    {MapOp::lgamma,       1, floats,   costly | bulky},
    {MapOp::log,          1, floats,   costly},
    {MapOp::log10,        1, floats,   costly},
    {MapOp::log1p,        1, floats,   costly},
    {MapOp::log2,         1, floats,   costly},
    {MapOp::logaddexp,    2, floats,   costly},
    {MapOp::maximum,      2, numbers},
    {MapOp::minimum,      2, numbers},
    {MapOp::multiply,     2, any_kind, wraps | basic},
    {MapOp::nan_to_num,   4, floats},
    {MapOp::negative,     1, numbers,  wraps},
    {MapOp::nextafter,    2, floats,   unwidened},
    {MapOp::not_equal,    2, any_kind, comparison},
    {MapOp::pow,          2, numbers,  costly},
    {MapOp::remainder,    2, numbers},
    {MapOp::right_shift,  2, integers},
    {MapOp::round,        1, floats},
    {MapOp::sigmoid,      1, floats,   costly},
    {MapOp::sign,         1, numbers},
    {MapOp::signbit,      1, floats,   gives_bool},
    {MapOp::sin,          1, floats,   costly | bulky},
    {MapOp::sinh,         1, floats,   costly | bulky},
    {MapOp::sqrt,         1, floats},
    {MapOp::subtract,     2, numbers,  wraps | basic},
    {MapOp::tan,          1, floats,   costly | bulky},
    {MapOp::tanh,         1, floats,   costly},
    {MapOp::trunc,        1, floats},
    {MapOp::where,        3, any_kind, chooses | unwidened | basic},
};
// clang-format on

inline constexpr auto by_op = [] {
  std::array<Row, std::size(rows)> indexed{};
  for (const Row& row : rows) indexed.at(static_cast<size_t>(row.op)) = row;
  return indexed;
}();
static_assert(std::ranges::count(by_op, 0, &Row::arity) == 0, "each function needs one row");

}  // namespace map_traits

constexpr const map_traits::Row& traits(MapOp op) {
  return map_traits::by_op[static_cast<size_t>(op)];
}

constexpr DType map_result(MapOp op, DType last_operand) {
  return traits(op).has(map_traits::gives_bool) ? DType::boolean : last_operand;
}

}  // namespace lx
