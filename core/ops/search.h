#pragma once

#include "ops/arguments.h"

namespace lx::ops {

/// What is to be compared with elements of `dtype`. A number takes that dtype if it fits.
Array comparable_with(DType dtype, const Operand& values, const char* name);

/// Whether one is uint64 and the other signed, so that no dtype holds both exactly.
bool straddle_int64(DType a, DType b);

}  // namespace lx::ops
