// The gradients of picks, which may repeat, add up in float64. There is a total for each element of
// x, or if the picks are few, for each that was picked.
#pragma once

#include <optional>

#include "grad/tape.h"

namespace lx::grad {

/// Whether totals for the picked elements alone take less memory, with what finds them.
inline bool are_few(const Array& picks, const ArrayMeta& x) {
  return picks.size() < x.shape.product() / 4;
}

/// A total for each element.
Array totals_for(const ArrayMeta& x);

/// The gradient of `take`.
Array taken_back(const Array& g, const ArrayMeta& x, const Array& indices,
                 std::optional<int64_t> axis);

}  // namespace lx::grad
