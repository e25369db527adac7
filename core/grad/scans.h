// What the rules of running sums and products share.
#pragma once

#include <optional>

#include "array/array.h"
#include "array/scalar.h"

namespace lx::grad {

/// The part of a scan's result that depends on its input.
Array without_initial(const Array& totals, std::optional<int64_t> axis, bool reverse);

/// Writes `value` into `target` wherever x is missing.
void overwrite_missing(const Array& target, const Array& x, const std::optional<Scalar>& skip,
                       double value);

}  // namespace lx::grad
