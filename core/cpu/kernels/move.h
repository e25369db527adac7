#pragma once

#include <cstddef>
#include <cstdint>

#include "array/dtype.h"
#include "backend/grid.h"

namespace lx::cpu {

/// Copies a rectangle of elements between any strides. Neither side need be aligned.
using MoveKernel = void (*)(const std::byte* from, Steps from_steps, std::byte* to, Steps to_steps,
                            int64_t rows, int64_t columns);
MoveKernel move_kernel(DType dtype);

/// Copies to memory without reading it into the cache first. The locked instruction with which a
/// thread ends its work orders these stores too.
using StreamKernel = void (*)(const std::byte* from, std::byte* to, int64_t bytes);
StreamKernel stream_kernel();

}  // namespace lx::cpu
