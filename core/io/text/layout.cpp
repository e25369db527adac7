#include "io/text/layout.h"

#include <algorithm>
#include <map>

#include "io/text/names.h"

namespace lx::io::text {
namespace {

/// These two give the place in a row of each column that is asked for.
std::vector<int64_t> cells_at(const std::vector<int64_t>& columns, int64_t first, int64_t width) {
  std::vector<int64_t> cells;
  for (const int64_t column : columns) {
    if (column < 0 || column >= width - first) {
      fail(Status::out_of_range, "columns has ", column, ", but the table has ",
           counted(width - first, "column"), first > 0 ? " after its row names" : "");
    }
    cells.push_back(first + column);
  }
  return cells;
}

std::vector<int64_t> cells_named(const Labels& names, RecordReader header, int64_t first_cell) {
  std::map<std::string, std::optional<int64_t>> places;
  for (const std::string& name : names) places[name];
  for (int64_t cell = first_cell; header.has_cell(); ++cell) {
    const auto place = places.find(name_in(header.next_cell()));
    if (place == places.end()) continue;
    if (place->second) {
      fail(Status::invalid_argument, "its header has ", excerpt(place->first),
           " twice; pass columns by position");
    }
    place->second = cell;
  }
  std::vector<int64_t> cells;
  for (const std::string& name : names) {
    const std::optional<int64_t> cell = places[name];
    if (!cell) fail(Status::invalid_argument, "its header has no column ", excerpt(name));
    cells.push_back(*cell);
  }
  return cells;
}

void select_cells(const std::vector<int64_t>& cells, Layout& layout) {
  if (cells.empty()) fail(Status::invalid_argument, "columns is empty");
  std::vector<CellRun>& runs = layout.runs;
  for (const int64_t cell : cells) {
    if (runs.empty() || runs.back().cells.end() != cell)
      runs.push_back({{cell, 0}, layout.columns});
    ++runs.back().cells.count;
    ++layout.columns;
  }
  std::ranges::sort(runs, {}, [](const CellRun& run) { return run.cells.first; });
  const auto overlap = [](auto& a, auto& b) { return a.cells.end() > b.cells.first; };
  if (std::ranges::adjacent_find(runs, overlap) != runs.end())
    fail(Status::invalid_argument, "columns has the same column twice");
  layout.width = std::max(layout.width, runs.back().cells.end());
}

void select_columns(const Sample& sample, const Parts& parts, const TextOptions& options,
                    Layout& layout) {
  const int64_t first = layout.has_row_names() ? 1 : 0;
  if (options.named_columns && parts.header) {
    select_cells(cells_named(*options.named_columns, sample.cells_of(*parts.header),
                             layout.first_named_cell),
                 layout);
    // No position depends on the names, so they need not stay text.
    if (layout.has_row_names())
      layout.row_names = layout.runs[0].cells.first == 0 ? RowNames::none : RowNames::declared;
  } else if (options.columns) {
    select_cells(cells_at(*options.columns, first, std::max(layout.width, sample.cells)), layout);
  } else {
    layout.columns = layout.width - first;
    layout.runs = {{{first, layout.columns}, 0}};
  }
}

/// Whether the numbers are as pandas prints floats, and not as a spreadsheet or a person would.
bool has_program_floats(std::span<const Profile> rows) {
  return std::ranges::any_of(rows, &Profile::has_program_float) &&
         std::ranges::all_of(rows, [](const Profile& row) { return row.fractions == row.numbers; });
}

EmptyLines empty_lines_in(const Parts& parts, const Layout& layout, const TextOptions& options) {
  if (layout.has_row_names()) return EmptyLines::skipped;
  if (const auto& words = options.missing_words)
    return std::ranges::count(*words, "") > 0 ? EmptyLines::missing : EmptyLines::skipped;
  return layout.width == 1 || has_program_floats(parts.rows) ? EmptyLines::ambiguous
                                                             : EmptyLines::skipped;
}

/// A column that has both 750 and 1.250 may have come from a spreadsheet that writes a thousand
/// as 1.000. One that separates with commas cannot, and one that does with semicolons often has.
bool points_may_group(const Sample& sample, std::span<const Profile> rows,
                      const Notation& notation) {
  if (const char separator = sample.dialect.separator; separator == ',' || separator == ';')
    return separator == ';';
  constexpr uint8_t has_whole = 1, has_point = 2;
  std::vector<uint8_t> columns;
  for (const Profile& row : rows) {
    columns.resize(std::max(std::ssize(columns), row.cells));
    RecordReader cells = sample.cells_of(row);
    for (int64_t i = 0; cells.has_cell(); ++i) {
      const Value value = notation.read(cells.next_cell().text);
      if (value.kind == Value::whole) columns[i] |= has_whole;
      if (value.mark != '.') continue;
      if (!has_thousands_separators(value.digits)) return false;
      columns[i] |= has_point;
    }
  }
  return std::ranges::count(columns, has_whole | has_point) > 0;
}

}  // namespace

bool Layout::next_row(RecordReader& reader) const {
  while (!reader.at_end() && !is_row(reader.line_kind())) reader.skip_line();
  if (!reader.at_end()) reader.start_record();
  return !reader.at_end();
}

Layout detect_layout(const TextFile& file, char newline, const TextOptions& options) {
  if (options.columns && options.named_columns)
    fail(Status::invalid_argument, "columns and named_columns are both given");
  if (options.named_columns && options.header == false)
    fail(Status::invalid_argument, "named_columns is given, but header is false");
  const Notation notation(options);
  TextBuffer buffer;
  Sample sample = take_sample(file, newline, options, notation, buffer);
  const Parts parts = find_parts(sample, options, notation);
  if (parts.header && parts.rows.empty() && parts.width == 1 && !options.header)
    fail_at({parts.header->offset, 1}, excerpt(parts.header->first.text), " is not a number");

  Layout layout{sample.dialect, notation, options.dtype};
  layout.start = parts.header ? parts.header->end() : parts.rows.front().offset;
  layout.first_row = parts.rows.empty() ? layout.start : parts.rows.front().offset;
  layout.width = parts.width;
  layout.row_names = parts.row_names;
  layout.points_may_group = points_may_group(sample, parts.rows, notation);
  layout.checks_for_footer = !options.row_names;
  if (parts.header) layout.header = {parts.header->offset, std::ssize(parts.header->text)};
  layout.first_named_cell = parts.header_is_short ? 1 : 0;
  select_columns(sample, parts, options, layout);
  layout.empty_lines = empty_lines_in(parts, layout, options);
  // With no header, the first lines of the file may be missing values too.
  if (layout.empty_lines != EmptyLines::skipped && !parts.header &&
      parts.rows.data() == sample.records.data())
    layout.start = sample.start;
  return layout;
}

}  // namespace lx::io::text
