#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "array/array.h"

namespace lx::ops {

/// The axes of a, and of b, that `tensordot` pairs, checked and counted from the first.
std::array<Dims, 2> paired_axes(const Dims& a_shape, const Dims& b_shape, int64_t count,
                                const std::optional<Dims>& a_axes,
                                const std::optional<Dims>& b_axes);

}  // namespace lx::ops
