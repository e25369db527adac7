#pragma once

#include <cstdint>

#include "math/bins.h"

namespace lx::cpu {

/// For elements and edges that are both float32, or both float64.
using EvenBinsKernel = void (*)(const EvenSpacing& spacing, const void* edges, const void* elements,
                                int64_t count, int64_t* bins);
EvenBinsKernel even_bins_kernel(DType dtype);

}  // namespace lx::cpu
