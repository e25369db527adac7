#include "backend/grid.h"

#include <cstdlib>

namespace lx {

Layout::Layout(const Array& x, const Dims& axes) {
  for (const int64_t axis : axes) {
    const int64_t extent = x.shape()[axis];
    const int64_t stride = x.strides()[axis] * x.item_bytes();
    if (extent == 1) continue;
    if (!extents_.empty() && strides_.back() == int128{stride} * extent) {
      extents_.back() *= extent;
      strides_.back() = stride;
    } else {
      extents_.push_back(extent);
      strides_.push_back(stride);
    }
  }
  if (extents_.empty()) {
    extents_.push_back(1);
    strides_.push_back(0);
  }
}

Layout Layout::part(int64_t first, int64_t last) const {
  Layout some = *this;
  some.extents_ = extents_.first(last).from(first);
  some.strides_ = strides_.first(last).from(first);
  return some;
}

Dims slowest_first(const Array& x, int64_t below_axis) {
  Dims axes;
  for (const int64_t axis : x.axis_order()) {
    if (axis < below_axis && x.shape()[axis] != 1) axes.push_back(axis);
  }
  return axes;
}

int64_t fastest_axis(const Array& x, int64_t otherwise) {
  int64_t fastest = otherwise;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    const int64_t stride = std::abs(x.strides()[axis]);
    if (x.shape()[axis] > 1 && stride != 0 && stride < std::abs(x.strides()[fastest])) {
      fastest = axis;
    }
  }
  return fastest;
}

BatchAxes batch_axes(const Lines& lines) {
  const Array& x = lines.array;
  const Dims batch = slowest_first(x, lines.batch_rank());
  const int64_t line_step = std::abs(Layout(x, lines.line_axes()).step());
  int64_t split = batch.size();
  for (; split > 0; --split) {
    const int64_t step = std::abs(x.strides()[batch[split - 1]]) * x.item_bytes();
    if (step == 0 || (line_step != 0 && step >= line_step)) break;
  }
  return {batch.first(split), batch.from(split)};
}

Grid::Grid(const Array& x, const Dims& stack_axes, const Dims& row_axes, const Dims& column_axes)
    : data_(x.data()),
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

std::optional<Grid> Grid::folded() const {
  const Layout& line = columns_.is_even() ? rows_ : columns_;
  if (bytes_ == 0 || line.is_even() || (rows_.size() > 1 && columns_.size() > 1))
    return std::nullopt;
  const Dims& strides = line.strides();
  const auto distance = [](int64_t stride) { return stride == 0 ? INT64_MAX : std::abs(stride); };
  const int64_t split = std::ranges::min_element(strides, {}, distance) + 1 - strides.begin();
  if (split == strides.size()) return std::nullopt;
  Grid grid = *this;
  grid.rows_ = line.part(0, split);
  grid.columns_ = line.part(split, strides.size());
  return grid;
}

Grid Grid::transposed() const {
  Grid grid = *this;
  std::swap(grid.rows_, grid.columns_);
  return grid;
}

std::optional<Block> Grid::in_place(const Tile& tile) const {
  constexpr int64_t narrow_columns = 32;
  const auto [index, rows, columns] = tile;
  const int64_t item = item_bytes(dtype_);
  const bool aligned = (reinterpret_cast<intptr_t>(data_) & (item - 1)) == 0;
  const bool adjacent = columns.count == 1 || columns_.step() == item;
  if (!aligned || !adjacent || columns_.run_from(columns.first) < columns.count ||
      rows_.run_from(rows.first) < rows.count) {
    return std::nullopt;
  }
  const int64_t pitch = rows.count == 1 ? columns.count : rows_.step() / item;
  if (pitch != columns.count && columns.count < narrow_columns) return std::nullopt;
  return Block{address(index, rows.first, columns.first), rows.count, columns.count, pitch};
}

}  // namespace lx
