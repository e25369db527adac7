#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/grid.h"
#include "runtime/scratch.h"

namespace lx::cpu {

/// For a line, or rows, that run against memory, where a tile would use one element of each cache
/// line that it fetched. Once tiles come in order, a chunk of the line is transposed at a time, and
/// serves them.
class ReadAhead {
 public:
  /// Tiles of a matrix usually suit its memory. `for_rows` says that they are single rows anyway.
  ReadAhead(Arena& arena, const Grid& grid, bool for_rows);

  /// How many elements a thread should read in a row, to use all that it transposes.
  static int64_t band_length(const Grid& grid);

  /// A tile's elements, packed: where they are held, or else in `to`. Null if the tile is better
  /// fetched on its own.
  std::byte* serve(const Grid& grid, const Tile& tile, std::byte* to) {
    return most_rows_ > 0 ? serve_from_band(grid, tile, to) : nullptr;
  }

 private:
  std::byte* serve_from_band(const Grid& grid, const Tile& tile, std::byte* to);
  bool holds(int64_t matrix, int64_t row) const {
    return matrix == held_.matrix && row >= held_.rows.first && row < held_.rows.end();
  }

  int64_t most_rows_ = 0;
  Block band_{};
  /// Of the folded grid.
  Tile held_{};
  int64_t next_position_ = -1;
};

}  // namespace lx::cpu
