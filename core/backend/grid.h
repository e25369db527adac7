// Where the tiles of an operand lie in memory. With cpu/iterator.h, this is all the index
// arithmetic there is: kernels see only the blocks and patches that come from here.
//
//   const Grid grid = Grid::of_lines(lines);
//   const Tile tile = Grid::line_tile(line, {first, count});
//   if (const std::optional<Block> block = grid.in_place(tile)) kernel(block->row<float>(0),
//   count);
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "array/views.h"
#include "runtime/partition.h"

namespace lx {

/// The distance in bytes to the next row, and to the next column.
struct Steps {
  int64_t row;
  int64_t column;
};

/// Some axes of an array, taken flat, with neighbours merged where their strides allow.
class Layout {
 public:
  Layout(const Array& x, const Dims& axes);

  /// In bytes.
  int64_t offset(int64_t position) const {
    int64_t bytes = 0;
    for (int64_t axis = extents_.size() - 1; axis > 0; --axis) {
      bytes += position % extents_[axis] * strides_[axis];
      position /= extents_[axis];
    }
    return bytes + position * strides_[0];
  }

  const Dims& extents() const { return extents_; }
  const Dims& strides() const { return strides_; }
  int64_t size() const { return extents_.product(); }
  /// Whether all positions are one step apart.
  bool is_even() const { return extents_.size() == 1; }
  int64_t step() const { return strides_.back(); }
  /// Some of the merged axes, from `first` to before `last`.
  Layout part(int64_t first, int64_t last) const;
  /// How many positions from this one on are one step apart.
  int64_t run_from(int64_t position) const {
    return extents_.back() - (is_even() ? position : position % extents_.back());
  }

  /// Calls `visit(Span)` for each evenly spaced part of `positions`.
  template <class Visitor>
  void for_each_run(Span positions, const Visitor& visit) const {
    for (int64_t first = positions.first; first < positions.end();) {
      const int64_t count = std::min(run_from(first), positions.end() - first);
      visit(Span{first, count});
      first += count;
    }
  }

  /// The same, but whole runs that are evenly spaced too come together, as
  /// `visit(first position, runs, run length, Steps)`. Short runs would be slow one by one.
  template <class Visitor>
  void for_each_stack(Span positions, const Visitor& visit) const {
    for (int64_t first = positions.first; first < positions.end();) {
      const int64_t left = positions.end() - first;
      const int64_t length = std::min(run_from(first), left);
      int64_t runs = 1;
      int64_t between_runs = 0;
      if (!is_even() && length == extents_.back()) {
        const int64_t axis = extents_.size() - 2;
        runs = std::min(left / length, extents_[axis] - first / length % extents_[axis]);
        between_runs = strides_[axis];
      }
      visit(first, runs, length, Steps{between_runs, step()});
      first += runs * length;
    }
  }

 private:
  Dims extents_;
  Dims strides_;
};

/// The axes below `below_axis`, without those of extent 1, whose strides mean nothing.
Dims slowest_first(const Array& x, int64_t below_axis);

/// The axis along which x is nearest to contiguous, or `otherwise` if that one does as well.
int64_t fastest_axis(const Array& x, int64_t otherwise);

/// The axes that tell lines apart, slowest first, by whether they move faster than a line does.
struct BatchAxes {
  Dims slower;
  Dims faster;
};

BatchAxes batch_axes(const Lines& lines);

/// A rectangle of one matrix of a grid.
struct Tile {
  int64_t matrix;
  Span rows;
  Span columns;
  int64_t size() const { return rows.count * columns.count; }
};

/// A tile as a kernel sees it: aligned rows of adjacent elements, `pitch` elements apart.
struct Block {
  std::byte* data;
  int64_t rows;
  int64_t columns;
  int64_t pitch;

  static Block packed(void* data, const Tile& tile) {
    return {static_cast<std::byte*>(data), tile.rows.count, tile.columns.count, tile.columns.count};
  }

  bool is_packed() const { return pitch == columns; }
  template <class T>
  T* row(int64_t r) const {
    return reinterpret_cast<T*>(data) + r * pitch;
  }
  std::byte* row(int64_t r, DType dtype) const { return data + r * pitch * item_bytes(dtype); }
};

/// A strided rectangle of the operand, and its place in a block.
struct Patch {
  std::byte* data;
  Steps steps;
  std::byte* in_block;
  Steps block_steps;
  int64_t rows;
  int64_t columns;
};

/// An operand seen as a stack of matrices, whose three directions are each some of its axes.
class Grid {
 public:
  Grid(const Array& x, const Dims& stack_axes, const Dims& row_axes, const Dims& column_axes);

  /// Each line as a matrix of one row, in row-major order.
  static Grid of_lines(const Lines& lines);
  static Tile line_tile(int64_t line, Span positions) { return {line, {0, 1}, positions}; }

  DType dtype() const { return dtype_; }
  int64_t bytes() const { return bytes_; }
  const Layout& rows() const { return rows_; }
  const Layout& columns() const { return columns_; }
  std::byte* matrix(int64_t index) const { return data_ + stack_.offset(index); }

  /// Whether every element is the same one.
  bool is_constant() const;

  /// Where each matrix is one line that runs against memory, as a column-major array does when
  /// taken flat: the same lines, cut into rows that lie side by side.
  std::optional<Grid> folded() const;
  /// With the rows as columns.
  Grid transposed() const;

  /// The tile where it lies, if a kernel can work on it there at full speed. Narrow tiles must be
  /// packed to qualify.
  std::optional<Block> in_place(const Tile& tile) const;

  /// Calls `visit(Patch)` for patches that cover the tile, and `block`, of the operand's dtype.
  template <class Visitor>
  void for_each_patch(const Tile& tile, const Block& block, const Visitor& visit) const {
    const int64_t item = item_bytes(dtype_);
    const auto at = [&](int64_t row, int64_t column, Steps steps, Steps block_steps, int64_t rows,
                        int64_t columns) {
      std::byte* in_block =
          block.row(row - tile.rows.first, dtype_) + (column - tile.columns.first) * item;
      visit(Patch{address(tile.matrix, row, column), steps, in_block, block_steps, rows, columns});
    };
    if (tile.rows.count == 1) {
      columns_.for_each_stack(
          tile.columns, [&](int64_t first, int64_t runs, int64_t length, Steps steps) {
            at(tile.rows.first, first, steps, {length * item, item}, runs, length);
          });
    } else if (tile.columns.count == 1 && block.is_packed()) {
      rows_.for_each_stack(
          tile.rows, [&](int64_t first, int64_t runs, int64_t length, Steps steps) {
            at(first, tile.columns.first, steps, {length * item, item}, runs, length);
          });
    } else {
      rows_.for_each_run(tile.rows, [&](Span rows) {
        columns_.for_each_run(tile.columns, [&](Span columns) {
          at(rows.first, columns.first, {rows_.step(), columns_.step()}, {block.pitch * item, item},
             rows.count, columns.count);
        });
      });
    }
  }

 private:
  std::byte* address(int64_t index, int64_t row, int64_t column) const {
    return matrix(index) + rows_.offset(row) + columns_.offset(column);
  }

  std::byte* data_;
  int64_t bytes_;
  DType dtype_;
  Layout stack_;
  Layout rows_;
  Layout columns_;
};

}  // namespace lx
