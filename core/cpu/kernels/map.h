#pragma once

#include <cstdint>
#include <span>

#include "exec/backend.h"

namespace lx::cpu {

struct MapKernel {
  /// `out` may be exactly one of the inputs.
  void (*run)(const void* const* inputs, void* out, int64_t count);
  DType result;
};

MapKernel map_kernel(MapOp op, std::span<const MapInput> inputs);

}  // namespace lx::cpu
