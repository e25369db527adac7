#pragma once

#include <cstdint>

#include "array/dtype.h"
#include "math/generator.h"

namespace lx::cpu {

struct GenerateKernel {
  /// Writes the values at `count` flat positions from `first`.
  void (*run)(const Generator& generator, int64_t first, int64_t count, void* out);
  DType result;
};

/// `wanted` is the dtype that the values will be converted to.
GenerateKernel generate_kernel(const Generator& generator, DType wanted);

}  // namespace lx::cpu
