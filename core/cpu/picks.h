// How the indices of a gather or a scatter become offsets in memory, a tile at a time.
#pragma once

#include <cstdint>

#include "cpu/tile_io.h"
#include "exec/function_ref.h"
#include "exec/iterator.h"

namespace lx::cpu {

/// What some indices pick from the lines of x: whole rows of a bundle if every line has the same
/// indices, and otherwise single elements.
struct Picks {
  /// `indices` is one line, or has the batch shape of x.
  Picks(const Lines& x, const Lines& indices, int64_t item_bytes);

  /// The offsets that a `PickReader` can give.
  Span reach() const;

  bool whole_rows;
  int64_t line_length;
  Sweep sweep;
  Grid x_grid;
  Grid index_grid;
};

/// One belongs to each worker.
class PickReader {
 public:
  PickReader(Carver& carver, const Picks& picks);

  /// Takes what `RowAccess::run_at` does, and may overwrite the offsets.
  using Visitor = FunctionRef<void(const Sweep::Bundle&, int64_t*, const Block&)>;
  /// Pairs `values`, the tile at the indices `which` of a bundle, with their places in x, in order.
  void pair(const Sweep::Bundle& bundle, Span which, const Block& values, Visitor visit);

 private:
  void read_offsets(const Tile& tile);
  void add_lane_offsets(const Tile& tile);

  const Picks* picks_;
  Reader indices_;
  int64_t* offsets_;
  int64_t* lane_offsets_;
};

}  // namespace lx::cpu
