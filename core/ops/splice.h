// Where insertions and removals fall, for the operators and their gradients.
#pragma once

#include <optional>
#include <variant>

#include "backend/backend.h"
#include "ops/support/axes.h"

namespace lx::ops {

/// One position, before which any number of values go.
struct Gap {
  int64_t position;
  /// Whether it was given as a lone index, and not as a list of one. NumPy then takes the values
  /// from their first axis.
  bool is_lone;
};

/// Where an insertion puts its values, counted from the start: all in one gap, or one before each
/// position of a progression or of an int64 vector.
using Gaps = std::variant<Gap, Progression, Array>;

Gaps checked_gaps(const Positions& where, const Axis& along);

/// For a `where` that is no mask.
SortedPositions plan_removal(const Positions& where, const Axis& along);

/// x with values[j] before position j of `before`. The values broadcast.
Array inserted(const Array& x, const SortedPositions& before, const Array& values,
               std::optional<int64_t> axis, const std::optional<Array>& out);

}  // namespace lx::ops
