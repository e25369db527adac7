#include "io/text/records.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/progress.h"

namespace lx::io::text {
namespace {

const char* find_byte(const char* first, const char* last, char wanted) {
  return static_cast<const char*>(std::memchr(first, wanted, last - first));
}

bool is_part_of_number(char each) {
  return (each >= '0' && each <= '9') || each == '.' || each == '-' || each == '+' || each == 'e';
}

}  // namespace

void refuse_long_line(int64_t offset) {
  throw TextError({offset},
                  "it is longer than the limit of " + to_text(max_line_bytes) +
                      " bytes, or has a quote that is not closed",
                  Status::unsupported);
}

std::string_view whole_lines(std::string_view text, char newline) {
  const void* last = text.empty() ? nullptr : memrchr(text.data(), newline, text.size());
  return text.substr(0, last ? static_cast<const char*>(last) + 1 - text.data() : 0);
}

bool starts_with_spreadsheet_error(std::string_view text) {
  if (!text.starts_with('#')) return false;
  text.remove_prefix(1);
  const auto is_in_code = [](unsigned char each) {
    return (each >= 'A' && each <= 'Z') || each == '/' || each == '0' || each >= 0x80;
  };
  const std::string_view code(text.begin(), std::ranges::find_if_not(text, is_in_code));
  text.remove_prefix(code.size());
  return code == "N/A" || code == "NV" ||
         (!code.empty() && (text.starts_with('!') || text.starts_with('?')));
}

const char* RecordReader::line_end(const char* place) const {
  return find_byte(place, end_, dialect_.newline);
}

LineKind RecordReader::line_kind() const {
  const char* place = cell_start();
  if (*place == '#')
    return starts_with_spreadsheet_error({place, end_}) ? LineKind::record : LineKind::comment;
  // That is how a missing value is written in a table of one column.
  if (place[0] == '"' && place[1] == '"' && *after_blanks(place + 2) == dialect_.newline)
    return LineKind::record;
  for (LineKind kind = LineKind::empty;; kind = LineKind::bare_separators) {
    if (place[0] == '"' && place[1] == '"') place = after_blanks(place + 2);
    if (*place != dialect_.separator) return *place == dialect_.newline ? kind : LineKind::record;
    place = after_blanks(place + 1);
  }
}

std::string_view RecordReader::skip_line() {
  const char* start = std::exchange(at_, line_end(at_) + 1);
  return {start, at_};
}

bool RecordReader::next_record() {
  while (!at_end() && line_kind() != LineKind::record) skip_line();
  has_cell_ = !at_end();
  return has_cell_;
}

const char* RecordReader::closing_quote(const char* opening) const {
  const char* quote = find_byte(opening + 1, end_, '"');
  while (quote && quote[1] == '"') quote = find_byte(quote + 2, end_, '"');
  return quote;
}

Cell RecordReader::bare_cell(const char* start, const char* least_end) {
  const char* end = least_end;
  const bool ends_at_blank = dialect_.separator == ' ';
  while (*end != dialect_.separator && *end != dialect_.newline &&
         !(ends_at_blank && dialect_.is_blank(*end)))
    ++end;
  end_cell_at(end);
  while (end > start && dialect_.is_blank(end[-1])) --end;
  return {{start, end}};
}

Cell RecordReader::next_cell() {
  if (++cells_since_poll_ == 0) poll();
  const char* start = cell_start();
  if (*start != '"') {
    // A comment may follow a number, but in other text a # is only a character.
    const char* end = start;
    while (is_part_of_number(*end)) ++end;
    return end > start && end_cell_at(end) ? Cell{{start, end}} : bare_cell(start, end);
  }
  const char* quote = closing_quote(start);
  if (!quote) {
    at_ = end_;
    has_cell_ = false;
    is_cut_short_ = true;
    return {};
  }
  if (end_cell_at(quote + 1)) return {{start + 1, quote}, true};
  // A stray quote would otherwise hide the rows up to the next.
  if (find_byte(start, quote, dialect_.newline))
    fail_at({offset()}, "a quote is not closed at the end of its cell");
  return bare_cell(start, quote);
}

void RecordReader::finish_record() {
  while (has_cell_) {
    const char* end = line_end(at_);
    const void* last_quote = memrchr(at_, '"', end - at_);
    if (!last_quote) {
      at_ = end + 1;
      has_cell_ = false;
      return;
    }
    while (has_cell_ && at_ <= last_quote) next_cell();
  }
}

}  // namespace lx::io::text
