#pragma once

#include <cstdint>

namespace lx {

/// What `Backend::summarize` works out for each line.
struct Statistic {
  enum class Kind : uint8_t {
    sum,              // of 64-bit elements, as a float
    mean_of_present,  // of float64 elements, where some may be missing
    product,
    variance,
    deviation,
    norm,
    log_sum_exp,
  };

  Kind kind;
  /// What a sum is divided by, the correction of a variance or a deviation, or the order of a norm,
  /// which is not 0.
  double parameter = 0;

  constexpr bool is_spread() const { return kind == Kind::variance || kind == Kind::deviation; }
};

}  // namespace lx
