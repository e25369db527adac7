#pragma once

#include "backend/matrix_product.h"
#include "cuda/gpu.h"

namespace lx::cuda {

/// A product with fewer rows or columns than this gains nothing from tiles.
inline constexpr int64_t few_lines = 16;

/// False if cuBLAS is absent, refuses the product, or would be slower. The result may by then be
/// partly written.
bool multiply_by_blas(const Gpu& gpu, const MatrixProduct& product);

}  // namespace lx::cuda
