// What the operators that gather and scatter share.
#pragma once

#include <optional>

#include "backend/backend.h"
#include "ops/support/arguments.h"
#include "ops/support/slabs.h"

namespace lx::ops {

/// A slab of the axes of a line, on every line.
Lines part_of(const Lines& lines, const Slab& slab);

/// Checks that `op` can put the values into x, and gives them in `shape`, apart from x.
Array values_to_scatter(ScatterOp op, const Array& x, const Operand& values, const Dims& shape);

/// The inverse of `take`.
void scatter_as(ScatterOp op, const Array& x, const Array& indices, const Operand& values,
                std::optional<int64_t> axis);

}  // namespace lx::ops
