// Where insertions and removals fall, for the operators and their gradients.
#pragma once

#include "exec/backend.h"
#include "ops/axes.h"

namespace lx::ops {

/// An int64 vector, counted from the start.
Array checked_positions(const Array& where, const Axis& axis, bool may_be_end);

/// For a `where` that is no mask.
SortedPositions plan_removal(const Positions& where, const Axis& along);

/// x with values[j] before position j of `before`. The values broadcast.
Array inserted(const Array& x, const SortedPositions& before, const Array& values,
               std::optional<int64_t> axis, const std::optional<Array>& out);

}  // namespace lx::ops
