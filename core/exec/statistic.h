#pragma once

#include <cstdint>

namespace lx {

/// What `Backend::summarize` works out for each line.
struct Statistic {
  enum class Kind : uint8_t { product, variance, deviation, norm, log_sum_exp };

  Kind kind;
  /// The correction of a variance or a deviation, or the order of a norm, which is not 0.
  double parameter = 0;
};

}  // namespace lx
