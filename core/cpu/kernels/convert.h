#pragma once

#include <cstdint>

#include "array/dtype.h"
#include "math/key_codec.h"

namespace lx::cpu {

using ConvertKernel = void (*)(const void* from, void* to, int64_t count);
ConvertKernel convert_kernel(DType from, DType to);

/// Copies `values`, with `stand_in` where the element that one came from matches. It may work in
/// place.
using BlankKernel = void (*)(const Match& match, uint64_t stand_in, const void* elements,
                             const void* values, void* to, int64_t count);
BlankKernel blank_kernel(DType elements, DType values);

}  // namespace lx::cpu
