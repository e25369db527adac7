#include "cpu/read_ahead.h"

#include <cstring>
#include <utility>

#include "cpu/tile_io.h"
#include "runtime/settings.h"

namespace lx::cpu {

namespace {

/// The rows that lie side by side, and that tiles go through one after another.
std::optional<Grid> rows_of(const Grid& grid) {
  if (grid.computation()) return std::nullopt;  // its leaves read ahead for themselves
  return grid.runs_down_columns() ? grid : grid.folded();
}

}  // namespace

int64_t ReadAhead::band_length(const Grid& grid) {
  if (!rows_of(grid)) return 0;
  // Threads share out a small line in pieces of less than a chunk.
  return std::min(settings().chunk_bytes, grid.bytes() / 16) / item_bytes(grid.dtype());
}

ReadAhead::ReadAhead(Arena& arena, const Grid& grid, bool for_rows) {
  if (grid.runs_down_columns() && !for_rows) return;
  const std::optional<Grid> folded = rows_of(grid);
  if (!folded) return;
  const int64_t item = item_bytes(grid.dtype());
  const int64_t length = folded->columns().size();
  const int64_t elements = band_length(grid);
  const int64_t rows = elements / length;
  const bool tile_spans_enough = length <= settings().tile_bytes / cache_line_bytes;
  if (rows < 2 || tile_spans_enough) return;

  // A thread's chunk may start and end inside a row. Transposition likes rows in 16 bytes.
  const bool whole_rows = rows * length == elements;
  most_rows_ = whole_rows ? rows : round_up(rows + 2, std::min(rows, 16 / item));
  // Rows that are a power of two apart would contend for a few sets of the cache.
  const int64_t pitch = length + cache_line_bytes / item;
  band_ = {arena.take_extra(most_rows_ * pitch * item), 0, length, pitch};
}

std::byte* ReadAhead::serve_from_band(const Grid& grid, const Tile& tile, std::byte* to) {
  const int64_t width = grid.columns().size();
  if (tile.rows.count > 1 && tile.columns.count < width) return nullptr;
  const Span positions{tile.rows.first * width + tile.columns.first, tile.size()};
  const int64_t length = band_.columns;
  const bool in_order = std::exchange(next_position_, positions.end()) == positions.first;
  if (!in_order && !holds(tile.matrix, positions.first / length)) return nullptr;

  const int64_t item = item_bytes(grid.dtype());
  for (int64_t at = positions.first; at < positions.end();) {
    const int64_t row = at / length;
    if (!holds(tile.matrix, row)) {
      const Grid folded = rows_of(grid).value_or(grid);
      band_.rows = std::min(most_rows_, folded.rows().size() - row);
      held_ = {tile.matrix, {row, band_.rows}, {0, length}};
      fetch(folded, held_, band_);
    }
    const int64_t count = std::min(length - at % length, positions.end() - at);
    std::byte* run = band_.row(row - held_.rows.first, grid.dtype()) + at % length * item;
    if (count == positions.count) return run;
    std::memcpy(to + (at - positions.first) * item, run, count * item);
    at += count;
  }
  return to;
}

}  // namespace lx::cpu
