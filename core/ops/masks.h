#pragma once

#include <optional>

#include "ops/support/axes.h"

namespace lx::ops {

/// The positions along an axis of x at which a bool array of that axis's shape is true. The result
/// is row-major, unless `axis_order` is given.
Array compacted(const Array& x, const Axis& axis, const Array& mask,
                const std::optional<Array>& out, const Dims& axis_order = {});

}  // namespace lx::ops
