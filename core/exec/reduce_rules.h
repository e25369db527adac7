// What each reduction reads and looks for, for any back end.
#pragma once

#include "exec/backend.h"

namespace lx {

/// Bools, and integers whose sums and squares are exact in 64 bits.
constexpr bool is_narrow_whole(DType dtype) { return !is_float(dtype) && item_bytes(dtype) <= 2; }

/// Integers that a double may not hold.
constexpr bool is_long_whole(DType dtype) { return is_integer(dtype) && item_bytes(dtype) == 8; }

/// Integers are summed as they are when that is exact, or when the result wraps anyway.
constexpr DType summed_as(ReduceOp op, DType input, DType result) {
  if (is_float(input)) return is_float(result) ? input : result;
  const bool exact = op == ReduceOp::mean && is_narrow_whole(input);
  return exact || !is_float(result) ? input : DType::float64;
}

/// What statistics with a float result read.
constexpr DType summarized_as(DType input) {
  return unhalved(input) == DType::float32 ? DType::float32 : DType::float64;
}

constexpr DType multiplied_as(DType input, DType result) {
  return is_float(result) ? summarized_as(input) : result;
}

/// Half precision goes through float64, so that each running total is rounded only once.
constexpr DType scanned_as(DType result) { return is_half(result) ? DType::float64 : result; }

constexpr double identity_of(ScanOp op) { return op == ScanOp::sum ? 0 : 1; }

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
