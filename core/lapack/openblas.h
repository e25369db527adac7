#pragma once

#include "ops/linalg/lapack_plugin.h"

namespace lx::lapack {

/// Chooses the kernels of the host's SIMD target. Nothing of OpenBLAS has run before.
void start_openblas(const Host& library);

const Host& host();

}  // namespace lx::lapack
