#pragma once

#include <cstddef>
#include <cstdint>

#include "math/key_codec.h"

namespace lx::cpu {

/// Evenly spaced elements that rise by `codec`. There is at least one.
struct SortedLine {
  const std::byte* first;
  int64_t step;  // in bytes
  int64_t length;
  KeyCodec codec;
};

/// Finds how many elements of the line come before each of `count` values of its dtype.
using SearchKernel = void (*)(const SortedLine& line, bool after_equals, const void* values,
                              int64_t count, int64_t* places);
SearchKernel search_kernel(DType dtype);

}  // namespace lx::cpu
