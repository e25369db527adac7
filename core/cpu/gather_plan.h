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

  /// Takes what `RowAccess::run_at` does, and may overwrite the offsets.
  using Visitor = FunctionRef<void(const LaneGroup&, int64_t*, const Block&)>;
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
};

}  // namespace lx::cpu
