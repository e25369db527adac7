#pragma once

#include <cstdint>

#include "array/dtype.h"
#include "exec/ranking.h"

namespace lx::cpu {

using ConvertKernel = void (*)(const void* from, void* to, int64_t count);
ConvertKernel convert_kernel(DType from, DType to);

/// Copies elements, with zero for those that match. It may work in place.
using BlankKernel = void (*)(const Match& match, const void* from, void* to, int64_t count);
BlankKernel blank_kernel(DType dtype);

}  // namespace lx::cpu
