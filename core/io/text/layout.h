// How to read a table: what the options say, and for the rest what its first records show.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "io/text/header.h"
#include "runtime/partition.h"

namespace lx::io::text {

/// How a line with no values is read. A row of missing values may be written as one.
enum class EmptyLines : uint8_t { skipped, missing, ambiguous };

/// Cells side by side in a record that become columns side by side.
struct CellRun {
  Span cells;
  int64_t first_column;
};

struct Layout {
  bool has_row_names() const { return row_names != RowNames::none; }
  /// At the start of a line: whether it starts a row.
  bool is_row(LineKind kind) const {
    return kind == LineKind::record ||
           (empty_lines == EmptyLines::missing && looks_like_missing_row(kind));
  }
  bool looks_like_missing_row(LineKind kind) const {
    return kind == LineKind::bare_separators || (kind == LineKind::empty && width == 1);
  }
  /// Starts the next row. Gives false at the end.
  bool next_row(RecordReader& reader) const;

  Dialect dialect;
  Notation notation;
  std::optional<DType> dtype;
  /// The offset from which there are only rows, empty lines and comments.
  int64_t start = 0;
  /// That of the first row.
  int64_t first_row = 0;
  /// The cells of a row, with its name. Any after those must be empty.
  int64_t width = 0;
  RowNames row_names = RowNames::none;
  /// Whether 1.234 may be a whole number.
  bool points_may_group = false;
  bool checks_for_footer = false;
  EmptyLines empty_lines = EmptyLines::skipped;
  /// Those that are read, in the file's order.
  std::vector<CellRun> runs = {};
  int64_t columns = 0;
  /// Its bytes, and the cell of a row that its first cell stands above.
  std::optional<Span> header = std::nullopt;
  int64_t first_named_cell = 0;
};

Layout detect_layout(const TextFile& file, char newline, const TextOptions& options);

}  // namespace lx::io::text
