// How the indices of a gather or a scatter become offsets in memory, a tile at a time.
#pragma once

#include <cstdint>

#include "cpu/iterator.h"
#include "cpu/tile_io.h"
#include "runtime/function_ref.h"

namespace lx::cpu {

/// What some indices pick from the lines of x: whole rows of a lane group if every line has the
/// same indices, and otherwise single elements.
struct GatherPlan {
  /// `indices` is one line, or has the batch shape of x.
  GatherPlan(const Lines& x, const Lines& indices, int64_t item_bytes);

  /// The offsets that a `OffsetReader` can give.
  Span reach() const;
  int64_t indices_per_tile() const {
    return whole_rows ? tiling.tile_length() : tiling.tile_size();
  }

  bool whole_rows;
  int64_t line_length;
  LineTiling tiling;
  Grid x_grid;
  Grid index_grid;
};

/// One belongs to each worker.
class OffsetReader {
 public:
  OffsetReader(Arena& arena, const GatherPlan& plan);

  /// Takes what `RowAccess::run_at` does.
  using Visitor = FunctionRef<void(const LaneGroup&, const int64_t*, const Block&)>;
  /// Pairs `values`, the tile at the indices `which` of a lane group, with their places in x, in
  /// order.
  void pair(const LaneGroup& group, Span which, const Block& values, Visitor visit);

 private:
  void read_offsets(const Tile& tile);
  void add_lane_offsets(const Tile& tile);

  const GatherPlan* plan_;
  Reader indices_;
  int64_t* offsets_;
  int64_t* lane_offsets_;
  /// The first of the indices whose offsets are held, which one line after another may ask for.
  int64_t first_held_ = -1;
};

}  // namespace lx::cpu
