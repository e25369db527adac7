#pragma once

#include <cstdint>
#include <span>

#include "exec/backend.h"

namespace lx::cpu {

/// `out` may be exactly one of the inputs.
using MapLoop = void (*)(const void* const* inputs, void* out, int64_t count);

struct MapKernel {
  MapLoop run;
  DType result;
};

/// For an operation that is not a function.
MapKernel map_kernel(MapOp op, std::span<const MapInput> inputs);

// The functions have no kernels for half precision. Each has one of these two, and the other is
// null.
MapLoop plain_function(MapOp op, DType dtype);
MapLoop sleef_function(MapOp op, DType dtype);

}  // namespace lx::cpu
