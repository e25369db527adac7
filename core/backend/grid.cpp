#include "backend/grid.h"

#include <cstdlib>

namespace lx {

namespace {

std::shared_ptr<const Computation> computation_of(const Array& x, const Dims& stack,
                                                  const Dims& rows, const Dims& columns) {
  if (!x.is_deferred() || is_in_chunks(x) || x.size() == 0) return nullptr;
  auto computation = std::make_shared<const Computation>(x, stack, rows, columns);
  // Another thread may just have stored it.
  return computation->program->parts().empty() ? nullptr : computation;
}

std::shared_ptr<const StoredOperand> stored_operand(const Array& x) {
  if (!is_in_chunks(x) || x.size() == 0) return nullptr;
  const std::shared_ptr<const Chunks>& chunks = Deferred::of(x).chunks;
  if (!ChunkBatch::current() || !ChunkBatch::current()->reads(*chunks)) chunks->watch();
  return std::make_shared<StoredOperand>(StoredOperand{chunks, x.place(), ChunkBatch::current()});
}

}  // namespace

Computation::Computation(const Array& x, const Dims& stack, const Dims& rows, const Dims& columns)
    : operand(x),
      stack_axes(stack),
      row_axes(rows),
      column_axes(columns),
      program(std::make_unique<Program>(x)) {
  is_flat = program->parts().empty();
  if (is_flat) program = std::make_unique<Program>(Deferred::of(x).whole());
  program->watch_inputs();
  leaves.reserve(program->leaves().size());
  for (const Array& leaf : program->leaves())
    leaves.push_back(is_flat ? Grid::of_lines({leaf, leaf.rank()})
                             : Grid(leaf, stack, rows, columns));
}

Grid::Grid(const Array& x, const Dims& stack_axes, const Dims& row_axes, const Dims& column_axes)
    : computation_(computation_of(x, stack_axes, row_axes, column_axes)),
      stored_(stored_operand(x)),
      data_(has_address() && x.size() > 0 ? x.data() : nullptr),
      bytes_(x.bytes()),
      dtype_(x.dtype()),
      stack_(x, stack_axes),
      rows_(x, row_axes),
      columns_(x, column_axes) {}

Grid Grid::of_lines(const Lines& lines) {
  return {lines.array, Dims::counting(0, lines.batch_rank()), {}, lines.line_axes()};
}

bool Grid::is_constant() const {
  const auto stands_still = [](const Layout& axes) { return axes.is_even() && axes.step() == 0; };
  return stands_still(columns_) && stands_still(rows_) && stands_still(stack_);
}

bool Grid::is_constant_over(const Tile& tile) const {
  const auto stands_still = [](const Layout& axes, Span positions) {
    return positions.count == 1 ||
           (axes.step() == 0 && axes.run_from(positions.first) >= positions.count);
  };
  return stands_still(columns_, tile.columns) && stands_still(rows_, tile.rows);
}

bool Grid::runs_down_columns() const {
  const int64_t down = std::abs(rows_.step());
  return down != 0 && down < std::abs(columns_.step());
}

std::optional<Grid> Grid::folded() const {
  const Layout& line = columns_.is_even() ? rows_ : columns_;
  if (bytes_ == 0 || line.is_even() || (rows_.size() > 1 && columns_.size() > 1))
    return std::nullopt;
  const Dims& strides = line.strides();
  const auto distance = [](int64_t stride) { return stride == 0 ? INT64_MAX : std::abs(stride); };
  const int64_t split = std::ranges::min_element(strides, {}, distance) + 1 - strides.begin();
  if (split == strides.size()) return std::nullopt;
  if (computation_) {
    const Dims& axes = columns_.is_even() ? computation_->row_axes : computation_->column_axes;
    const Dims extents = computation_->operand.shape().pick(axes);
    int64_t outer = 0;
    while (extents.first(outer).product() < line.part(0, split).size()) ++outer;
    return regrouped(axes.first(outer), axes.from(outer));
  }
  Grid grid = *this;
  grid.rows_ = line.part(0, split);
  grid.columns_ = line.part(split, strides.size());
  return grid;
}

Grid Grid::regrouped(const Dims& row_axes, const Dims& column_axes) const {
  return {computation_->operand, computation_->stack_axes, row_axes, column_axes};
}

Grid Grid::transposed() const {
  if (computation_) return regrouped(computation_->column_axes, computation_->row_axes);
  Grid grid = *this;
  std::swap(grid.rows_, grid.columns_);
  return grid;
}

std::optional<Grid::Rows> Grid::rows_of(const Tile& tile) const {
  const auto [index, rows, columns] = tile;
  const int64_t item = item_bytes(dtype_);
  const bool adjacent = columns.count == 1 || columns_.step() == item;
  if (!adjacent || columns_.run_from(columns.first) < columns.count ||
      rows_.run_from(rows.first) < rows.count) {
    return std::nullopt;
  }
  return Rows{offset(index, rows.first, columns.first),
              rows.count == 1 ? columns.count : rows_.step() / item};
}

std::optional<Block> Grid::in_place(const Tile& tile) const {
  const bool aligned = (reinterpret_cast<intptr_t>(data_) & (item_bytes(dtype_) - 1)) == 0;
  const std::optional<Rows> rows = has_address() && aligned ? rows_of(tile) : std::nullopt;
  if (!rows) return std::nullopt;
  const Block block{data_ + rows->offset, tile.rows.count, tile.columns.count, rows->pitch};
  return block.suits_kernels() ? std::optional(block) : std::nullopt;
}

}  // namespace lx
