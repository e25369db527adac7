#pragma once

#include "exec/matrix_product.h"

namespace lx::cpu {

/// Whether the product is large enough to gain, and BLAS can get it right.
bool suits_blas(const MatrixProduct& product);

void multiply_by_blas(const MatrixProduct& product);

}  // namespace lx::cpu
