#pragma once

#include "array/dtype.h"
#include "backend/grid.h"
#include "cpu/iterator.h"

namespace lx::cpu {

/// Running sums or products of blocks, from one carry per lane, which they update.
///
/// Floats are regrouped in one way only, at every level: a part of a line is scanned on its own,
/// and the last result before it, its base, is then joined to each of its results. Rounding keeps
/// order, so a total never moves against the sign of its element, and a zero leaves it as it is.
struct ScanKernels {
  struct Pass {
    /// Leaves exactly the carries that `scan` does.
    void (*total)(const Block& in, void* carries);
    /// `out` may be exactly `in`.
    void (*scan)(const Block& in, const Block& out, void* carries, const void* bases);
  };

  int64_t carry_bytes;
  void (*start)(void* carries, int64_t lanes);
  void (*combine)(void* carries, const void* later, int64_t lanes);
  /// Goes on from the carries, and reads no bases.
  Pass plain;
  /// Joins a base to each result. It is null for integers, which any grouping leaves exact.
  Pass based = {};
  /// Whether totals that start from nothing may overflow, where those of the whole line do not.
  bool (*may_overflow)(const Block& in) = nullptr;
  /// Whether a part takes back nearly all of its base, and so has rounded its small terms away.
  bool (*cancels)(const void* bases, const void* totals, int64_t lanes) = nullptr;
};

/// For integers, float32 and float64.
ScanKernels running_sums(DType dtype, LineTiling::Direction direction);
ScanKernels running_products(DType dtype, LineTiling::Direction direction);

}  // namespace lx::cpu
