#pragma once

#include <cstdint>

#include "array/dtype.h"
#include "exec/map_op.h"

namespace lx::cpu {

/// `out` may be exactly one of the inputs.
using MapLoop = void (*)(const void* const* inputs, void* out, int64_t count);

struct MapKernel {
  MapLoop run;
  DType result;
};

/// For an operation that is not a function, by the dtypes of its first and last operand.
MapKernel map_kernel(MapOp op, DType first, DType last);

// The functions have no kernels for half precision. Each has one of these two, and the other is
// null.
MapLoop plain_function(MapOp op, DType dtype);
MapLoop sleef_function(MapOp op, DType dtype);

}  // namespace lx::cpu
