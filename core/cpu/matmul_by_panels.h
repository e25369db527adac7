#pragma once

#include "backend/matrix_product.h"

namespace lx::cpu {

/// False, with nothing written, if the product is too small to gain.
bool multiply_by_panels(const MatrixProduct& product);

}  // namespace lx::cpu
