// The operands of `Backend::matmul` as a stack of matrix products, for any back end.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "math/layout.h"

namespace lx {

/// An operand. Each list of axes is taken flat, and leaves out those of extent 1.
struct Factor {
  Array array;
  /// What tells apart the lines of one matrix, in `array` and in the result.
  Dims own_axes = {};
  Dims result_axes = {};
  Dims inner_axes = {};

  DType dtype() const { return array.dtype(); }
  int64_t lines() const { return array.shape().pick(own_axes).product(); }

  /// Whether neighbours along `axes` are nearer in memory than neighbours on a line.
  bool lies_across(const Dims& axes) const {
    const int64_t between = std::abs(Layout(array, axes).step());
    const int64_t along = std::abs(Layout(array, inner_axes).step());
    return between != 0 && (between < along || along == 0);
  }
};

struct MatrixProduct {
  /// With `folds`, a shared axis along which one factor repeats becomes the other's own, which
  /// makes fewer and larger matrices.
  MatrixProduct(const Lines& row_lines, const Lines& column_lines, const Array& out, bool folds)
      : rows{row_lines.array}, columns{column_lines.array}, result(out) {
    const int64_t shared = row_lines.batch_rank() + column_lines.batch_rank() - out.rank();
    const auto owner = [&](int64_t axis) -> const Factor* {
      if (folds && columns.array.strides()[axis] == 0) return &rows;
      return folds && rows.array.strides()[axis] == 0 ? &columns : nullptr;
    };
    const auto claim = [&](Factor& factor, const Lines& lines, int64_t first_result_axis) {
      for (const int64_t axis : slowest_first(lines.array, lines.batch_rank())) {
        if (axis < shared && owner(axis) != &factor) continue;
        factor.own_axes.push_back(axis);
        factor.result_axes.push_back(axis < shared ? axis : axis - shared + first_result_axis);
      }
    };
    claim(rows, row_lines, shared);
    claim(columns, column_lines, row_lines.batch_rank());

    // The axes that both have follow the memory of the larger.
    const Lines& lead = rows.array.reach() >= columns.array.reach() ? row_lines : column_lines;
    for (const int64_t axis : slowest_first(lead.array, lead.array.rank())) {
      if (axis < shared && !owner(axis)) stack_axes.push_back(axis);
      if (axis < lead.batch_rank()) continue;
      rows.inner_axes.push_back(axis - lead.batch_rank() + row_lines.batch_rank());
      columns.inner_axes.push_back(axis - lead.batch_rank() + column_lines.batch_rank());
    }
  }

  int64_t matrices() const { return result.shape().pick(stack_axes).product(); }
  int64_t length() const { return rows.array.shape().pick(rows.inner_axes).product(); }
  /// The multiplications for one matrix.
  int64_t volume() const { return saturating_product(rows.lines() * columns.lines(), length()); }

  /// Whether both factors are the same lines, as in x.T @ x.
  bool is_symmetric() const {
    const auto lines_of = [&](const Factor& x) {
      const Dims axes = stack_axes + x.own_axes + x.inner_axes;
      return std::tuple(&x.array.storage(), x.array.place(), x.dtype(), x.array.shape().pick(axes),
                        x.array.strides().pick(axes));
    };
    return lines_of(rows) == lines_of(columns);
  }

  /// The same work with the factors exchanged.
  MatrixProduct transposed() const {
    MatrixProduct other = *this;
    std::swap(other.rows, other.columns);
    return other;
  }

  /// With no more rows than columns; of equal factors, the narrower dtype gives the columns.
  MatrixProduct wide() const {
    const auto rank = [](const Factor& x) { return std::pair(x.lines(), -x.array.item_bytes()); };
    return rank(rows) > rank(columns) ? transposed() : *this;
  }

  /// Of the floats, the narrowest that loses nothing of either factor or of the result.
  DType float_terms() const {
    const auto fits = [](DType dtype) { return item_bytes(dtype) <= (is_float(dtype) ? 4 : 2); };
    const bool single = fits(rows.dtype()) && fits(columns.dtype()) && fits(result.dtype());
    return single ? DType::float32 : DType::float64;
  }

  Factor rows;
  Factor columns;
  Array result;
  /// The same in all three.
  Dims stack_axes;
};

}  // namespace lx
