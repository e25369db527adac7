#pragma once

#include <cstdint>

#include "backend/grid.h"

namespace lx::cpu {

/// Each adds products to `sums`. Those and `b` have the dtype of the terms: float32, float64, or
/// int32 or int64, which wrap.
struct DotKernels {
  /// What `a` must be read as.
  DType reads;
  /// sums[r] += the sum over c of a[r, c] * b[r, c]. A pitch of 0 repeats a row.
  void (*along)(const Block& a, const Block& b, void* sums);
  /// sums[c] += the sum over r of a[r, c] * b[r, c].
  void (*across)(const Block& a, const Block& b, void* sums);
  /// sums[c] += the sum over r of a[r, c] * b[r, 0].
  void (*weighted)(const Block& a, const Block& b, void* sums);
};

DotKernels dot_kernels(DType a, DType terms);

/// The left factor has `height` lines of `length`, and the right one is `length` by `width`.
struct TinyShape {
  int64_t height;
  int64_t length;
  int64_t width;
  /// Whether the left factor is stored column by column.
  bool across;
};

/// Each row of `a` and of `b` is a matrix. Their products are stored one after another.
using TinyKernel = void (*)(TinyShape shape, Block a, Block b, void* products);
TinyKernel tiny_kernel(DType terms, TinyShape shape);

/// Adds sums to totals, which are float64 or int64. Floats that go to int64 are whole numbers.
using CarryKernel = void (*)(const void* sums, void* totals, int64_t count);
CarryKernel carry_kernel(DType sums, DType totals);

}  // namespace lx::cpu
