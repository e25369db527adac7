#include "positions.h"

#include "dims.h"

namespace lx::cli {
namespace {

/// `index_of(row)` has a position on each of `file_axes`.
Table with_indices(const Input& input, const Dims& file_axes, Table table,
                   std::function<Dims(int64_t)> index_of) {
  std::vector<std::string> columns{"position"};
  std::vector<size_t> named;
  for (size_t i = 0; i < file_axes.size(); ++i) {
    if (!input.has_labels_to_show(file_axes[i])) continue;
    named.push_back(i);
    columns.emplace_back(file_axes[i] == 0 ? "row" : "column");
  }
  columns.insert(columns.end(), table.columns.begin(), table.columns.end());
  return {columns, table.rows,
          [=, &input, page = std::move(table.page), index_of = std::move(index_of)](int64_t first,
                                                                                    int64_t count) {
            std::vector<Cells> rows = page(first, count);
            for (int64_t number = first; Cells & row : rows) {
              const Dims index = index_of(number++);
              Cells front{position_cell(index)};
              for (const size_t i : named)
                front.push_back(text_cell(input.label(file_axes[i], index[i])));
              row.insert(row.begin(), front.begin(), front.end());
            }
            return rows;
          }};
}

}  // namespace

Table with_positions(const Input& input, const Dims& axes, Table table) {
  const Selection& selection = input.selection();
  Dims file_axes;
  for (const int64_t axis : axes) file_axes.push_back(selection.file_axis(axis));
  return with_indices(input, file_axes, std::move(table),
                      [&selection, axes, shape = picked(input.array().shape(), axes)](int64_t row) {
                        Dims index = index_at(row, shape);
                        for (size_t i = 0; i < index.size(); ++i)
                          index[i] = selection.file_position(axes[i], index[i]);
                        return index;
                      });
}

Table with_element_positions(const Input& input, std::vector<int64_t> positions, Table table) {
  const Dims file_axes = first_axes(input.selection().file_rank());
  return with_indices(
      input, file_axes, std::move(table),
      [&input, all = std::move(positions), shape = input.array().shape()](int64_t row) {
        return input.selection().file_index(index_at(all[row], shape));
      });
}

}  // namespace lx::cli
