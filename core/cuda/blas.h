// cuBLAS, opened on first use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "cuda/gpu.h"
#include "runtime/partition.h"

namespace lx::cuda::blas {

/// A stack of matrices, each some lines of one length. Strides count elements.
struct Matrices {
  std::byte* data;
  DType dtype;
  int64_t lines;
  int64_t length;
  /// Whether neighbouring lines are adjacent in memory, and not a line's own elements.
  bool across;
  int64_t pitch;
  int64_t stride;

  /// None if the layout is not one that BLAS takes.
  static std::optional<Matrices> of(const Array& x, const Dims& stack_axes, const Dims& own_axes,
                                    const Dims& inner_axes);

  /// Some lines of one matrix, as a stack of consecutive runs of positions, starting with `first`.
  Matrices runs(int64_t matrix, Span some_lines, Span first) const;
};

bool is_installed();

/// Queues `count` products. Line i of `out`, which is not across, gets the inner products of line i
/// of `rows` with each line of `columns`. False if cuBLAS refuses, for whatever reason.
[[nodiscard]] bool multiply(const Gpu& gpu, int64_t count, const Matrices& rows,
                            const Matrices& columns, const Matrices& out);

}  // namespace lx::cuda::blas
