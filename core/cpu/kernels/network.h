#pragma once

#include <cstdint>

#include "array/dtype.h"

namespace lx::cpu {

/// The rows that a network takes are a multiple of this long.
inline constexpr int64_t network_row_bytes = 64;

/// Sorts each column of a packed matrix of unsigned keys, which have the dtype's width.
using NetworkKernel = void (*)(void* keys, int64_t rows, int64_t columns);
NetworkKernel network_kernel(DType dtype);

}  // namespace lx::cpu
