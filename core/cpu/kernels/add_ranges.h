#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "array/dtype.h"
#include "runtime/partition.h"

namespace lx::cpu {

struct RangeToAdd {
  Span positions;
  /// Which of the values it gets.
  int64_t value;
};

/// Adds in order to a line whose elements are `step` bytes apart, and may be unaligned.
using AddRangesKernel = void (*)(std::span<const RangeToAdd> ranges, const void* values,
                                 std::byte* line, int64_t step);

AddRangesKernel add_ranges_kernel(DType dtype, bool saturate);

}  // namespace lx::cpu
