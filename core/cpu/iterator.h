// How work is cut into tiles. The cuts depend on shapes, strides and the tile size, and never on
// the number of threads.
//
//   const LineTiling tiling = LineTiling::of(lines, item_bytes);
//   const Grid grid = tiling.grid(lines);  // for a Reader
//   for (int64_t index = 0; index < tiling.lane_groups(); ++index) {
//     for (const Span positions : Partition(lines.length(), tiling.tile_length()))
//       kernel(reader.read(tiling.tile(tiling.group(index), positions)));
//   }
#pragma once

#include <cstdint>
#include <span>

#include "backend/grid.h"

namespace lx::cpu {

/// How many elements of `item_bytes` make a tile that has one row.
int64_t tile_elements(int64_t item_bytes);

/// A tile with several long rows is this much larger, and lives in the L2 cache.
inline constexpr int64_t panel_tiles = 8;

/// Whether x is in, or is computed from, a file that memory cannot be counted on to hold, so that
/// each pass reads the disk.
bool is_paged(const Array& x);

/// Tiles for work in which each element stands alone, over operands of one shape.
class Tiling {
 public:
  /// Follows the memory of `out`. If an input runs another way, tiles are squares that serve both.
  /// If an operand has gaps or repeats, they are whole runs, which can be used where they lie.
  /// If all are one large run, they are longer than usual.
  static Tiling for_map(const Array& out, std::span<const Array* const> inputs, int64_t item_bytes);
  /// Tiles in which `flat_position` holds.
  static Tiling by_position(const Array& out, int64_t item_bytes);

  Grid grid(const Array& x) const { return {x, stack_axes_, row_axes_, column_axes_}; }

  int64_t count() const { return matrices_ * rows_.count() * columns_.count(); }
  int64_t tile_size() const { return rows_.size() * columns_.size(); }
  Tile operator[](int64_t index) const;

  /// The row-major position of the first element in a row of a tile.
  int64_t flat_position(const Tile& tile, int64_t row) const {
    return (tile.rows.first + row) * columns_.total() + tile.columns.first;
  }

 private:
  enum class Cut : uint8_t { squares, bands, long_runs };
  Tiling(const Dims& shape, const Dims& stack_axes, const Dims& row_axes, const Dims& column_axes,
         int64_t item_bytes, Cut cut = Cut::squares);

  Dims stack_axes_;
  Dims row_axes_;
  Dims column_axes_;
  int64_t matrices_;
  Partition rows_;
  Partition columns_;
  bool columns_first_ = false;
};

/// Lines that lie side by side in memory, and so advance together.
struct LaneGroup {
  int64_t matrix;
  Span lanes;
};

/// Tiles for work along lines. A tile is some positions of every lane in one group.
class LineTiling {
 public:
  enum class Direction : uint8_t {
    along,   // a lane is a row of the tile: vectors run along a line
    across,  // a lane is a column: vectors span lines
  };

  /// Chooses the direction that suits the memory of `lead`.
  static LineTiling of(const Lines& lead, int64_t item_bytes);
  /// Always across, for work that moves whole positions, of which each line has `length`.
  static LineTiling across(const Lines& lead, int64_t length, int64_t item_bytes);

  Direction direction() const { return direction_; }
  Grid grid(const Lines& lines) const;
  /// For an array with one element per line. Its tiles are `result_tile`s.
  Grid result_grid(const Array& results) const { return {results, stack_axes_, {}, lane_axes_}; }

  int64_t lane_groups() const { return matrices_ * lanes_.count(); }
  LaneGroup group(int64_t index) const {
    return {index / lanes_.count(), lanes_[index % lanes_.count()]};
  }

  /// Cuts the lane groups into waves, which advance together. One group of wide rows is a stripe of
  /// memory, which is fine unless an operand is a file that does not fit: each stripe would then
  /// read it all.
  Partition waves(std::initializer_list<const Array*> operands) const;

  /// A piece of a lane group's positions.
  struct Task {
    int64_t group;
    int64_t piece;
  };
  /// Numbers the tasks by wave, then by piece, and then by lane group.
  static Task task(const Partition& waves, int64_t pieces, int64_t index) {
    const Span wave = waves[index / (waves.size() * pieces)];
    const int64_t within = index - wave.first * pieces;
    return {wave.first + within % wave.count, within / wave.count};
  }

  int64_t tile_lanes() const { return lanes_.size(); }
  int64_t tile_length() const { return tile_length_; }
  int64_t tile_size() const { return tile_lanes() * tile_length_; }

  Tile tile(const LaneGroup& group, Span positions) const {
    return direction_ == Direction::along ? Tile{group.matrix, group.lanes, positions}
                                          : Tile{group.matrix, positions, group.lanes};
  }
  static Tile result_tile(const LaneGroup& group) { return {group.matrix, {0, 1}, group.lanes}; }

 private:
  LineTiling(const Lines& lead, int64_t length, int64_t item_bytes, bool may_go_along);

  Direction direction_ = Direction::across;
  bool whole_lines_;
  Dims stack_axes_;
  Dims lane_axes_;
  int64_t matrices_;
  Partition lanes_;
  int64_t tile_length_;
};

}  // namespace lx::cpu
