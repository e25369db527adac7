#pragma once

#include "array/dtype.h"
#include "backend/grid.h"

namespace lx::cpu {

/// `out` may be exactly `in`.
struct SoftmaxKernels {
  /// For rows that are whole lines.
  void (*rows)(const Block& in, const Block& out);

  /// Turns the states of a log-sum-exp of whole lines into what the next two take.
  void (*prepare)(void* states, int64_t lanes);
  void (*along)(const Block& in, const Block& out, const void* prepared);
  void (*across)(const Block& in, const Block& out, const void* prepared);
};

/// For float32 and float64.
SoftmaxKernels softmax_kernels(DType dtype, bool logarithm);

}  // namespace lx::cpu
