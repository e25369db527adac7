// What all the scatters share.
#pragma once

#include <optional>

#include "exec/backend.h"
#include "ops/arguments.h"

namespace lx::ops {

/// Checks that `op` can put the values into x, and gives them in `shape`, apart from x.
Array values_to_scatter(ScatterOp op, const Array& x, const Operand& values, const Dims& shape);

/// The inverse of `take`.
void scatter_as(ScatterOp op, const Array& x, const Array& indices, const Operand& values,
                std::optional<int64_t> axis);

}  // namespace lx::ops
