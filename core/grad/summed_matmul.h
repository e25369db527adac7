#pragma once

#include "grad/tape.h"

namespace lx::grad {

/// left @ right, summed over the stack's axes along which `x` was broadcast, and in its shape. The
/// products are never all held at once.
Array summed_matmul(const Array& left, const Array& right, const ArrayMeta& x);

}  // namespace lx::grad
