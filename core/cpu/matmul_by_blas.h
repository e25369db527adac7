#pragma once

#include "exec/product.h"

namespace lx::cpu {

/// Whether the product is large enough to gain, and BLAS can get it right.
bool suits_blas(const Product& product);

void multiply_by_blas(const Product& product);

}  // namespace lx::cpu
