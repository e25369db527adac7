// `take` of rows or columns of what reads a stored array. The picks go down to the leaves: a stored
// array becomes a Subset of itself, and the same expression is deferred anew from those.
#pragma once

#include <cstdint>
#include <optional>

#include "array/array.h"

namespace lx::ops {

/// For a checked axis, and a vector of indices that lie on it. None if it is to be a copy.
std::optional<Array> deferred_take(const Array& x, const Array& indices, int64_t axis);

}  // namespace lx::ops
