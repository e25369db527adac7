#pragma once

#include "array/dtype.h"
#include "exec/grid.h"

namespace lx::cpu {

/// Running sums or products of a block, from one carry per lane, which they update. A carry is a
/// state of the dtype's sum_reducer or product_reducer. `out` may be exactly `in`.
struct ScanKernels {
  void (*start)(void* carries, int64_t lanes);
  void (*along)(const Block& in, const Block& out, void* carries);
  void (*across)(const Block& in, const Block& out, void* carries);
};

/// For integers, float32 and float64.
ScanKernels running_sums(DType dtype);
ScanKernels running_products(DType dtype);

}  // namespace lx::cpu
