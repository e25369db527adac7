// These write whole vectors, but never past the room for `count` results.
#pragma once

#include <cstdint>

#include "array/dtype.h"

namespace lx::cpu {

/// Packs the elements whose mask is true, and returns how many there are.
using CompressKernel = int64_t (*)(const Bool* mask, const void* elements, int64_t count,
                                   void* kept);
CompressKernel compress_kernel(DType dtype);

/// The same for their places in the tile.
int64_t true_places(const Bool* mask, int64_t count, uint32_t* places);

}  // namespace lx::cpu
