// OpenBLAS with 64-bit integers, opened on first use and kept to the thread that calls it.
#pragma once

#include <cstdint>

#include "exec/grid.h"

namespace lx::cpu::blas {

/// How many threads can multiply at once. Refuses if there is no OpenBLAS.
int64_t concurrency();

/// A block whose pitch is no less than its width. Its lines are its rows, unless it is `across`.
struct Panel {
  Block block;
  bool across;
};

/// Adds to sums[i, j] the inner product of line i of `rows` and line j of `columns`.
void multiply_add(DType dtype, const Panel& rows, const Panel& columns, const Block& sums);

}  // namespace lx::cpu::blas
