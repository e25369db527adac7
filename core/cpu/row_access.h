#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/backend.h"
#include "cpu/iterator.h"
#include "cpu/page_requests.h"
#include "cpu/tile_io.h"

namespace lx::cpu {

/// Moves rows between a block and chosen positions of a lane group, for a tiling that goes across.
class RowAccess {
 public:
  /// The grid is that of x, of whose lines `picks` positions each will be visited.
  struct Target {
    const Grid& grid;
    const Lines& x;
    int64_t picks;
  };

  /// From the grid into the block.
  static RowAccess gathering(const Target& target);
  /// From the block, of the grid's dtype, into the grid, one row after another.
  static RowAccess assigning(const Target& target);
  static RowAccess adding(const Target& target, bool saturate);

  /// Row r of the block goes with `positions[r]`. The positions are overwritten.
  void run(const LaneGroup& group, int64_t* positions, const Block& block) const;
  /// The same for positions that are already offsets in bytes.
  void run_at(const LaneGroup& group, const int64_t* offsets, const Block& block) const;

 private:
  using Kernel = void (*)(std::byte* base, const int64_t* offsets, int64_t step,
                          const Block& block);
  RowAccess(const Target& target, Kernel kernel);

  const Grid* grid_;
  Kernel kernel_;
  PageRequests requests_;
};

/// Row r of `to` is the row at `positions[r]` of a block that starts at position `first`. The
/// positions are overwritten.
void pick_rows(const Block& from, int64_t first, DType dtype, int64_t* positions, const Block& to);

/// What `RowAccess::gathering` does, for a deferred operand. One belongs to each worker.
class RowReader {
 public:
  RowReader(Arena& arena, const Grid& grid, const LineTiling& tiling)
      : grid_(&grid), reader_(arena, grid, grid.dtype(), tiling.tile_size()) {}

  /// Negative positions count from the end.
  void read(const LaneGroup& group, const int64_t* positions, const Block& block);

 private:
  const Grid* grid_;
  Reader reader_;
};

}  // namespace lx::cpu
