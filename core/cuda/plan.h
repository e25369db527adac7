// How lines are cut into pieces, and pieces dealt to threads. A plan depends on shapes and strides
// alone, so results have the same bits on every run and every GPU.
#pragma once

#include <cstdint>
#include <span>

#include "cuda/input.h"

namespace lx::cuda {

/// Kernels count the places within a piece in 32 bits, which this bound makes safe.
inline constexpr int64_t longest_piece = int64_t{1} << 30;

/// A task is one piece of one line. A block takes `tasks_per_item` of them at a time, and gives
/// each a thread group of `group_size` threads.
struct Plan {
  int64_t lines;
  int64_t length;
  int64_t piece_length;
  int64_t pieces;
  int32_t group_size;
  int32_t tasks_per_item;
  /// Whether neighbouring threads take neighbouring lines, and not positions.
  bool across;

  int64_t items() const { return ceil_div(lines * pieces, tasks_per_item); }
};

/// The lines of some operands, numbered in the order in which the lead's lie in memory.
class Batch {
 public:
  explicit Batch(const Lines& lead);
  /// Lines that are `Operand::matrix`es.
  explicit Batch(int64_t lines) : lines_(lines) {}

  int64_t lines() const { return lines_; }
  /// How many lines lie side by side, nearer to each other than a line's own elements.
  int64_t side_by_side() const { return side_by_side_; }
  /// The same batch for planning, with fewer lines.
  Batch first(int64_t lines) const;

  Operand operand(const Lines& x, DType as) const { return {x.array, axes_, x.line_axes(), as}; }
  Input input(const Gpu& gpu, const Lines& x, DType as) const {
    return {gpu, x.array, axes_, x.line_axes(), as};
  }

  /// Pieces of the usual size.
  Plan plan(const Gpu& gpu, int64_t length, int64_t item_bytes) const;
  /// Only enough pieces to fill a GPU, for work that keeps `state_bytes` for each.
  Plan plan_few_pieces(const Gpu& gpu, int64_t length, int64_t item_bytes,
                       int64_t state_bytes = 8) const;
  Plan plan_with_pieces(int64_t length, int64_t piece_length, int64_t item_bytes) const;
  /// Few pieces, each with a whole block for its thread group.
  Plan plan_whole_blocks(const Gpu& gpu, int64_t length, int64_t item_bytes) const;

 private:
  Dims axes_;
  int64_t lines_;
  int64_t side_by_side_ = 1;
};

/// Operands of one shape as lines along the memory of `out`, each evenly spaced if that leaves the
/// lines long enough.
class ElementwiseLines {
 public:
  ElementwiseLines(const Array& out, std::span<const Array> inputs);

  Operand operand(const Array& x, DType as) const { return {x, batch_axes_, line_axes_, as}; }
  Input input(const Expression& x) const {
    return {x, batch_axes_, line_axes_, x.steps.back().dtype};
  }
  Plan plan(const Gpu& gpu, int64_t item_bytes) const;

 private:
  Dims shape_;
  Dims batch_axes_;
  Dims line_axes_;
};

}  // namespace lx::cuda
