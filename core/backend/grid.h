// Where the tiles of an operand lie in memory. With math/layout.h and cpu/iterator.h, this is all
// the index arithmetic there is: kernels see only the blocks and patches that come from here.
//
//   const Grid grid = Grid::of_lines(lines);
//   const Tile tile = Grid::line_tile(line, {first, count});
//   if (const std::optional<Block> block = grid.in_place(tile)) kernel(block->row<float>(0),
//   count);
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "math/layout.h"
#include "source/chunk_batch.h"
#include "source/program.h"

namespace lx {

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
  /// Narrow rows must be packed for a kernel to run at full speed.
  bool suits_kernels() const {
    constexpr int64_t narrow_columns = 32;
    return is_packed() || columns >= narrow_columns;
  }
  template <class T>
  T* row(int64_t r) const {
    return reinterpret_cast<T*>(data) + r * pitch;
  }
  std::byte* row(int64_t r, DType dtype) const { return data + r * pitch * item_bytes(dtype); }
};

/// A strided rectangle of the operand, and its place in a block.
struct Patch {
  /// In bytes from the operand's first element.
  int64_t offset;
  Steps steps;
  std::byte* in_block;
  Steps block_steps;
  int64_t rows;
  int64_t columns;
};

struct Computation;

/// Where an operand lies in a stored array.
struct StoredOperand {
  std::shared_ptr<const Chunks> chunks;
  /// Of its first element, in bytes, as if the array were in memory.
  int64_t place;
  /// That which was current when the grid was made, or null.
  const ChunkBatch* batch;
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

  /// A deferred operand has one of these two. Its tiles are then to be had only from a Reader.
  const Computation* computation() const { return computation_.get(); }
  const StoredOperand* stored() const { return stored_.get(); }
  bool has_address() const { return !computation_ && !stored_; }
  std::byte* data() const {
    if (!has_address()) fail(Status::internal_error, "a deferred operand has no address");
    return data_;
  }
  std::byte* matrix(int64_t index) const { return data() + stack_.offset(index); }

  /// Whether every element is the same one.
  bool is_constant() const;
  bool is_constant_over(const Tile& tile) const;
  /// Whether the elements of a column lie closer together than those of a row.
  bool runs_down_columns() const;

  /// Where each matrix is one line that runs against memory, as a column-major array does when
  /// taken flat: the same lines, cut into rows that lie side by side.
  std::optional<Grid> folded() const;
  /// With the rows as columns.
  Grid transposed() const;

  /// The place of a tile whose rows are runs of adjacent elements, evenly spaced: in bytes from the
  /// operand's first element, and the elements from row to row.
  struct Rows {
    int64_t offset;
    int64_t pitch;
  };
  std::optional<Rows> rows_of(const Tile& tile) const;

  /// The tile where it lies, if a kernel can work on it there at full speed.
  std::optional<Block> in_place(const Tile& tile) const;

  /// Calls `visit(Patch)` for patches that cover the tile, and `block`, of the operand's dtype.
  template <class Visitor>
  void for_each_patch(const Tile& tile, const Block& block, const Visitor& visit) const {
    const int64_t item = item_bytes(dtype_);
    const auto at = [&](int64_t row, int64_t column, Steps steps, Steps block_steps, int64_t rows,
                        int64_t columns) {
      std::byte* in_block =
          block.row(row - tile.rows.first, dtype_) + (column - tile.columns.first) * item;
      visit(Patch{offset(tile.matrix, row, column), steps, in_block, block_steps, rows, columns});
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
  int64_t offset(int64_t index, int64_t row, int64_t column) const {
    return stack_.offset(index) + rows_.offset(row) + columns_.offset(column);
  }

  /// The same operand with other axes as rows and columns, if it is deferred.
  Grid regrouped(const Dims& row_axes, const Dims& column_axes) const;

  std::shared_ptr<const Computation> computation_;
  std::shared_ptr<const StoredOperand> stored_;
  std::byte* data_;
  int64_t bytes_;
  DType dtype_;
  Layout stack_;
  Layout rows_;
  Layout columns_;
};

/// How the tiles of a deferred operand come about: from the same tiles of its program's leaves.
struct Computation {
  Computation(const Array& x, const Dims& stack, const Dims& rows, const Dims& columns);

  Array operand;
  Dims stack_axes;
  Dims row_axes;
  Dims column_axes;
  std::unique_ptr<const Program> program;
  /// Where the view could not go down to the leaves, the program is that of the whole result, and
  /// their grids are one line in the order of its storage.
  bool is_flat = false;
  std::vector<Grid> leaves;
};

}  // namespace lx
