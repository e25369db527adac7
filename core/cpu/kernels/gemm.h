#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/grid.h"

namespace lx::cpu {

/// Some positions of some lines of a factor. The lines are the block's rows, unless it is `across`.
struct Panel {
  Block block;
  bool across;

  int64_t lines() const { return across ? block.columns : block.rows; }
  int64_t length() const { return across ? block.rows : block.columns; }
};

/// Lays a panel out as the kernel reads it: in strips of `strip_lines`, a position after another.
struct PanelPacker {
  int64_t strip_lines;
  /// `packed` has room for whole strips.
  void (*pack)(const Panel& panel, std::byte* packed);
};

struct GemmKernels {
  PanelPacker rows;
  PanelPacker columns;
  /// Adds to sums[i, j] the inner product of line i of `rows` and line j of `columns`. It may
  /// leave out those for which j - i is below `lowest_diagonal`.
  void (*multiply_add)(const std::byte* rows, const std::byte* columns, int64_t length,
                       const Block& sums, int64_t lowest_diagonal);
};

/// For float32 or float64, or int16, int32 or int64, which wrap. `width` is the most lines that the
/// columns have.
GemmKernels gemm_kernels(DType terms, int64_t width);

}  // namespace lx::cpu
