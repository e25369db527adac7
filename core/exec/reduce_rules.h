// What each reduction reads and looks for, for any back end.
#pragma once

#include "exec/backend.h"

namespace lx {

/// Integers are summed as they are when that is exact, or when the result wraps anyway.
constexpr DType summed_as(ReduceOp op, DType input, DType result) {
  if (is_float(input)) return is_float(result) ? input : result;
  const bool exact = op == ReduceOp::mean && item_bytes(input) <= 2;
  return exact || !is_float(result) ? input : DType::float64;
}

/// Half precision goes through float64, so that each running total is rounded only once.
constexpr DType scanned_as(DType result) { return is_half(result) ? DType::float64 : result; }

/// `all` counts the zeros, and wants none.
inline Match counted_by(ReduceOp op, DType dtype) {
  if (op == ReduceOp::count) return Match::everything();
  return op == ReduceOp::all ? Match::zero(dtype) : Match::nonzero(dtype);
}

constexpr Preference preference_of(ReduceOp op) {
  return op == ReduceOp::max || op == ReduceOp::argmax ? Preference::largest
                                                       : Preference::smallest_or_nan;
}

}  // namespace lx
