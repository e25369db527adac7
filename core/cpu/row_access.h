#pragma once

#include <cstddef>
#include <cstdint>

#include "exec/backend.h"
#include "exec/iterator.h"

namespace lx::cpu {

/// Moves rows between a block and chosen positions of a bundle, for a sweep that goes across.
class RowAccess {
 public:
  /// From the grid into the block.
  static RowAccess gathering(const Grid& grid);
  /// From the block, of the grid's dtype, into the grid, one row after another.
  static RowAccess assigning(const Grid& grid);
  static RowAccess adding(const Grid& grid, bool saturate);

  /// Row r of the block goes with `positions[r]`. The positions are overwritten.
  void run(const Sweep::Bundle& bundle, int64_t* positions, const Block& block) const;
  /// The same for positions that are already offsets in bytes.
  void run_at(const Sweep::Bundle& bundle, const int64_t* offsets, const Block& block) const;

 private:
  using Kernel = void (*)(std::byte* base, const int64_t* offsets, int64_t step,
                          const Block& block);
  RowAccess(const Grid& grid, Kernel kernel) : grid_(&grid), kernel_(kernel) {}

  const Grid* grid_;
  Kernel kernel_;
};

}  // namespace lx::cpu
