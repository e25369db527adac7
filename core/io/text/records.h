// Splits text into records and cells. A record is a line, or several if a quoted cell has line
// ends.
//
//   for (RecordReader reader(text, offset, dialect); reader.next_record();) {
//     while (reader.has_cell()) use(reader.next_cell());
//   }
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "array/error.h"

namespace lx::io::text {

/// For a record, without its line end.
inline constexpr int64_t max_line_bytes = 64 << 20;

struct Dialect {
  /// A space stands for any run of blanks.
  char separator = ',';
  char newline = '\n';

  bool is_blank(char each) const {
    return each == ' ' || (each == '\t' && separator != '\t') || (each == '\r' && newline != '\r');
  }
};

struct Place {
  int64_t offset;
  /// From 1, or 0 for a whole line.
  int64_t column = 0;
};

/// Its message completes "line 3, column 2: ", which whoever has the file puts in front.
class TextError : public Error {
 public:
  TextError(Place where, const std::string& message, Status status = Status::format_error)
      : Error(status, message), place(where) {}

  Place place;
};

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail_at(Place place, const Parts&... parts) {
  throw TextError(place, (to_text(parts) + ...));
}

inline std::string counted(int64_t count, const std::string& noun) {
  return to_text(count) + " " + noun + (count == 1 ? "" : "s");
}

[[noreturn]] void refuse_long_line(int64_t offset);

/// Up to its last line end.
std::string_view whole_lines(std::string_view text, char newline);

struct Cell {
  /// Without the blanks and quotes around it. Quotes within it are still doubled.
  std::string_view text;
  bool is_quoted = false;
};

enum class LineKind : uint8_t { record, empty, bare_separators, comment };

/// Such as #N/A, #DIV/0! and #BEZUG!, at the start of a text.
bool starts_with_spreadsheet_error(std::string_view text);

class RecordReader {
 public:
  /// The text ends with a line end, and starts at `offset` in its file.
  RecordReader(std::string_view text, int64_t offset, Dialect dialect)
      : at_(text.data()),
        end_(at_ + text.size()),
        end_offset_(offset + std::ssize(text)),
        dialect_(dialect) {}

  bool at_end() const { return at_ == end_; }
  int64_t offset() const { return end_offset_ - (end_ - at_); }

  /// These three are for the start of a line.
  LineKind line_kind() const;
  std::string_view skip_line();
  void start_record() { has_cell_ = true; }

  /// Starts the next one, after any empty lines and comments. Gives false at the end.
  bool next_record();
  bool has_cell() const { return has_cell_; }
  Cell next_cell();
  /// Passes over the cells that the record has left.
  void finish_record();
  /// Whether the text has ended within quotes, which ends the record too.
  bool is_cut_short() const { return is_cut_short_; }

  /// These three let a caller parse a cell where it lies, without first looking for its end.
  const char* cell_start() const { return after_blanks(at_); }
  const char* text_end() const { return end_; }
  /// Moves on to the next cell, if this one can end here.
  bool end_cell_at(const char* end) {
    if (*end == dialect_.separator && *end != ' ') {
      at_ = end + 1;
      return true;
    }
    const char* next = after_blanks(end);
    if (next > end && next[0] == '#' && next[1] == ' ') next = line_end(next);
    if (*next == dialect_.newline) {
      has_cell_ = false;
    } else if (dialect_.separator == ' ' && next > end) {
      --next;
    } else if (*next != dialect_.separator) {
      return false;
    }
    at_ = next + 1;
    return true;
  }

 private:
  const char* after_blanks(const char* place) const {
    while (*place <= ' ' && dialect_.is_blank(*place)) ++place;
    return place;
  }
  const char* line_end(const char* place) const;
  const char* closing_quote(const char* opening) const;
  Cell bare_cell(const char* start, const char* least_end);

  const char* at_;
  const char* end_;
  int64_t end_offset_;
  Dialect dialect_;
  bool has_cell_ = false;
  bool is_cut_short_ = false;
  uint16_t cells_since_poll_ = 0;
};

}  // namespace lx::io::text
