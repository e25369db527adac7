// Tiles for kernels whose vectors always span lanes. A lane is a line if there are enough of them.
// Otherwise a line is split: its successive stretches are transposed to lie side by side.
//
//   const LaneTiling tiles(layout, x.length(), rows, most_lanes);
//   kernel(reader.read(tiles[index]));
#pragma once

#include <cstdint>

#include "cpu/tile_io.h"

namespace lx::cpu {

struct LaneTile {
  /// Those of its first lane. In a split line, each further lane starts where the last one ends.
  int64_t line;
  Span positions;
  int64_t lanes;
};

/// Which lines or stretches are lanes, for operands with one batch shape.
class LaneLayout {
 public:
  /// For work on so many stretches of each line, as items of `item_bytes`.
  LaneLayout(const Lines& lead, int64_t stretches, int64_t item_bytes);

  bool is_split() const { return is_split_; }
  int64_t lines() const { return lines_; }
  Grid grid(const Lines& x) const;

 private:
  Dims batch_axes_;
  int64_t lines_;
  bool is_split_;
};

/// The first `length` positions of every line, in stretches of `rows`. They come in the order of
/// their positions, so a file is read from front to back.
class LaneTiling {
 public:
  LaneTiling(const LaneLayout& layout, int64_t length, int64_t rows, int64_t most_lanes);

  int64_t count() const;
  int64_t most_rows() const { return stretches_.size(); }
  int64_t most_lanes() const { return lanes_.size(); }
  LaneTile operator[](int64_t index) const;

 private:
  const LaneLayout& layout_;
  Partition stretches_;
  /// Of lines, or of a split line's whole stretches. A shorter, last one is a tile of its own.
  Partition lanes_;
};

class LaneReader {
 public:
  /// `capacity` is the most rows times the most lanes. Missing elements are read as 0.
  LaneReader(Arena& arena, const LaneLayout& layout, const Grid& grid, DType as, int64_t capacity,
             Missing missing);

  /// `rows` counts from the first position of each lane, and may reach past its last.
  Block read(const LaneTile& tile, Span rows);
  /// The memory that follows the last read of a split line, which is worth prefetching. Otherwise
  /// null.
  const std::byte* upcoming() const { return upcoming_; }

 private:
  Reader reader_;
  DType as_;
  bool is_split_;
  std::byte* transposed_;
  const std::byte* upcoming_ = nullptr;
};

class LaneWriter {
 public:
  LaneWriter(Arena& arena, const LaneLayout& layout, const Grid& grid, DType as, int64_t most_rows,
             int64_t most_lanes);

  void produce(const LaneTile& tile, FunctionRef<void(const Block&)> fill);

 private:
  DType as_;
  bool is_split_;
  Writer writer_;
  /// For a split line: its results as the kernel gives them, and then with a row to each lane.
  std::byte* across_;
  int64_t pitch_bytes_;
  std::byte* along_;
};

}  // namespace lx::cpu
