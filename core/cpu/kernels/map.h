#pragma once

#include <cstdint>

#include "array/dtype.h"
#include "math/map_op.h"

namespace lx::cpu {

/// `out` may be exactly one of the inputs.
using MapLoop = void (*)(const void* const* inputs, void* out, int64_t count);

/// By the dtypes of the first and the last operand. Only an `unwidened` function has kernels for
/// half precision.
MapLoop plain_function(MapOp op, DType first, DType last);
/// A faster kernel for a costly function of floats, or null.
MapLoop sleef_function(MapOp op, DType dtype);

}  // namespace lx::cpu
