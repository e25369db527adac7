#pragma once

#include "backend/backend.h"
#include "cuda/plan.h"

namespace lx::cuda {

/// `out` may be x. Both are seen as float32, or both as float64.
void scan_floats(const Gpu& gpu, ScanOp op, const Batch& batch, int64_t length, const Input& x,
                 const Operand& out);

}  // namespace lx::cuda
