// The last axis runs across, and each position on the others is a row. A vector is one column.
#include <algorithm>

#include "commands.h"
#include "dims.h"
#include "output.h"
#include "positions.h"

namespace lx::cli {
namespace {

/// Some rows of x, of which each has its last axis.
std::vector<Cells> read_rows(const Array& x, int64_t first, int64_t count) {
  const Dims shape = x.shape();
  const Dims leading = std::vector(shape.begin(), shape.end() - 1);
  const int64_t width = shape.back();
  std::vector<Cells> rows;
  while (std::ssize(rows) < count) {
    const Dims index = index_at(first + std::ssize(rows), leading);
    const int64_t run = std::min(leading.back() - index.back(), count - std::ssize(rows));
    std::vector<Subscript> place(index.begin(), index.end() - 1);
    place.emplace_back(Range{index.back(), index.back() + run});
    const Cells cells = cells_of(slice(x, place));
    for (int64_t i = 0; i < run; ++i)
      rows.emplace_back(cells.begin() + i * width, cells.begin() + (i + 1) * width);
  }
  return rows;
}

/// Those of the first positions on the last axis, or else the positions themselves.
std::pair<std::vector<std::string>, Cell> column_names(const Input& input, int64_t count) {
  const int64_t axis = input.array().rank() - 1;
  if (axis < 1) return {{"value"}, empty_cell()};
  const int64_t file_axis = input.selection().file_axis(axis);
  std::vector<std::string> names;
  Cells cells;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t position = input.selection().file_position(axis, i);
    const bool is_named = input.has_labels_to_show(file_axis);
    names.push_back(is_named ? input.label(file_axis, position) : std::to_string(position));
    cells.push_back(is_named ? text_cell(names.back()) : integer_cell(position));
  }
  return {names, list_cell(cells)};
}

/// The first rows and columns of an array.
class Corner {
 public:
  Corner(const Input& input, int64_t rows, int64_t width) : input_(input), shown_(input.array()) {
    const int64_t rank = shown_.rank();
    down_ = first_axes(rank < 2 ? rank : rank - 1);
    while (shown_.rank() < 2) shown_ = shown_(ellipsis, new_axis);
    const int64_t all_rows = product_of(picked(shown_.shape(), down_));
    is_everything_ = rows >= all_rows && width >= shown_.shape().back();
    rows_ = std::min(rows, all_rows);
    shown_ = shown_(ellipsis, Range{0, width});
    std::tie(names_, columns_) = column_names(input, shown_.shape().back());
  }

  bool is_everything() const { return is_everything_; }
  int64_t width() const { return std::ssize(names_); }
  const Cell& columns() const { return columns_; }

  Table as_grid() const {
    const auto page = [this](int64_t first, int64_t count) {
      return read_rows(shown_, first, count);
    };
    return with_positions(input_, down_, {names_, rows_, page});
  }

  Table as_lists() const {
    const auto page = [this](int64_t first, int64_t count) {
      std::vector<Cells> rows = read_rows(shown_, first, count);
      for (Cells& row : rows) row = {list_cell(row)};
      return rows;
    };
    return with_positions(input_, down_, {{"values"}, rows_, page});
  }

 private:
  const Input& input_;
  Array shown_;
  Dims down_;
  int64_t rows_;
  bool is_everything_;
  std::vector<std::string> names_;
  Cell columns_;
};

int64_t width_that_fits(const Input& input, int64_t rows) {
  constexpr int64_t most_rows_to_try = 100;
  const Corner ample(input, std::min(rows, most_rows_to_try), output_width() / 3 + 1);
  return std::max<int64_t>(ample.width() - columns_past_the_edge(ample.as_grid()), 1);
}

}  // namespace

void head(const Input& input, const HeadRequest& request, Style style) {
  constexpr int64_t usual_width_in_json = 10;
  const int64_t width = request.width          ? *request.width
                        : style == Style::json ? usual_width_in_json
                                               : width_that_fits(input, request.rows);
  const Corner corner(input, request.rows, width);
  const Cell dtype = text_cell(name_of(input.array().dtype()));
  const Cell shape = shape_cell(input.array().shape());
  if (style == Style::json)
    return print_json({{"dtype", dtype}, {"shape", shape}, {"columns", corner.columns()}}, "rows",
                      corner.as_lists());
  print(corner.as_grid());
  if (!corner.is_everything()) print("\nThe start of " + dtype.text + " " + shape.text + "\n");
}

}  // namespace lx::cli
