// What each reduction reads and looks for, on any back end.
//
// Most are a fold: a type whose `State` sums up some elements. Parts of a line may be folded apart,
// and their states combined in order:
//
//   auto state = fold.identity();
//   for (const T element : line) state = fold.combine(state, fold.lift(element));
//   return fold.finalize(state);
//
// A missing element is read as `fold.stand_in()`, which changes no result.
#pragma once

#include <cstdint>
#include <optional>

#include "math/key_codec.h"

namespace lx {

/// The bits of the element that marks missing data, if one does.
using Missing = std::optional<uint64_t>;

enum class ReduceOp : uint8_t {
  sum,
  /// Only that of float64 elements may have missing ones.
  mean,
  product,
  /// Of the elements that are not missing.
  count,
  all,
  /// Into a number, it counts the nonzero elements.
  any,
  min,
  max,
  argmin,
  argmax,
  variance,
  deviation,
  norm,
  log_sum_exp,
};

struct Reduction {
  ReduceOp op;
  /// The correction of a variance or a deviation, or the order of a norm, which is not 0.
  double parameter = 0;

  constexpr bool is_spread() const { return op == ReduceOp::variance || op == ReduceOp::deviation; }
};

/// The reductions of one family share their kernels.
enum class ReduceFamily : uint8_t { sums, products, counts, extremes, statistics };

constexpr ReduceFamily family_of(ReduceOp op, Missing missing) {
  using enum ReduceOp;
  if (op == sum || (op == mean && !missing)) return ReduceFamily::sums;
  if (op == product) return ReduceFamily::products;
  if (op == count || op == all || op == any) return ReduceFamily::counts;
  if (op == min || op == max || op == argmin || op == argmax) return ReduceFamily::extremes;
  return ReduceFamily::statistics;
}

enum class ScanOp : uint8_t { sum, product };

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

/// A plain double is too small to carry a sum of 64-bit elements.
constexpr bool needs_wide_sum(DType input, DType result) {
  return item_bytes(input) == 8 && is_float(result);
}

constexpr double divisor_of(ReduceOp op, int64_t length) {
  return op == ReduceOp::mean ? static_cast<double>(length) : 1;
}

/// What statistics with a float result read.
constexpr DType statistic_dtype(DType input) {
  return unhalved(input) == DType::float32 ? DType::float32 : DType::float64;
}

constexpr DType multiplied_as(DType input, DType result) {
  return is_float(result) ? statistic_dtype(input) : result;
}

/// Half precision goes through float64, so that each running total is rounded only once.
constexpr DType scanned_as(DType result) { return is_half(result) ? DType::float64 : result; }

constexpr double identity_of(ScanOp op) { return op == ScanOp::sum ? 0 : 1; }

/// `all` counts the zeros, and wants none.
inline Match counted_by(ReduceOp op, DType dtype) {
  if (op == ReduceOp::count) return Match::everything();
  return op == ReduceOp::all ? Match::zero(dtype) : Match::nonzero(dtype);
}

constexpr bool gives_position(ReduceOp op) {
  return op == ReduceOp::argmin || op == ReduceOp::argmax;
}

constexpr Preference preference_of(ReduceOp op) {
  return op == ReduceOp::max || op == ReduceOp::argmax ? Preference::largest
                                                       : Preference::smallest_or_nan;
}

}  // namespace lx
