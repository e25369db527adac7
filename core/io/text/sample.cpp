#include "io/text/sample.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "io/text/names.h"
#include "runtime/progress.h"

namespace lx::io::text {
namespace {

constexpr int64_t least_sample_bytes = 64 << 10;
constexpr int64_t most_sample_bytes = 2 * (max_line_bytes + 1);
constexpr int64_t most_sample_records = 1000;

/// A sample, and how well its separator does.
struct Candidate {
  Sample sample;
  int64_t value_bytes = 0;
  int64_t formatted_bytes = 0;
  int64_t quoted_cells = 0;
  /// Whether a cell is like "1.5 2.5", which blanks would have split.
  bool has_run_of_numbers = false;
};

bool is_run_of_numbers(std::string_view text) {
  return text.find_first_of(" \t") != std::string_view::npos &&
         text.find_first_not_of("0123456789.,+-eE \t") == std::string_view::npos;
}

bool is_program_float(const Value& value) {
  if (!value.mark) return false;
  const std::string_view digits = value.digits.substr(0, value.digits.find_first_of("eE"));
  const size_t first = std::min(digits.find_first_not_of("0.,"), digits.size());
  return digits.substr(digits.find(value.mark) + 1) == "0" ||
         std::ranges::count_if(digits.substr(first), is_digit) > 15;
}

void add_cell(Cell cell, const Notation& notation, Profile& record, Candidate& candidate) {
  record.last = cell;
  if (++record.cells == 1) record.first = cell;
  record.quoted += cell.is_quoted;
  candidate.quoted_cells += cell.is_quoted;
  if (cell.text.empty()) return;
  record.quoted_by_choice += cell.is_quoted && cell.text.find(candidate.sample.dialect.separator) ==
                                                   std::string_view::npos;
  record.used = record.cells;
  const Value value = notation.read(cell.text);
  if (value.kind != Value::text) {
    candidate.value_bytes += std::ssize(cell.text) + 1;
    record.unquoted_values += !cell.is_quoted;
  } else if (!cell.is_quoted && is_run_of_numbers(cell.text)) {
    candidate.has_run_of_numbers = true;
  }
  record.fractions += value.kind == Value::real;
  record.has_program_float = record.has_program_float || is_program_float(value);
  if (value.kind == Value::missing) {
    ++record.missing_words;
  } else if (value.is_number() || is_formatted_number(cell.text)) {
    if (!value.is_number()) candidate.formatted_bytes += std::ssize(cell.text) + 1;
    ++record.numbers;
    record.starts_with_number |= record.cells == 1;
  } else {
    ++record.texts;
    record.starts_with_text |= record.cells == 1;
  }
}

int64_t usual_cells(const std::vector<Profile>& records) {
  std::map<int64_t, int64_t> counts;
  for (const Profile& record : records) ++counts[record.cells];
  const auto usual = std::ranges::max_element(records, {}, [&](const Profile& record) {
    return std::tuple(record.has_values(), counts[record.cells], record.values());
  });
  return usual == records.end() ? 0 : usual->cells;
}

Candidate try_dialect(std::string_view text, int64_t offset, Dialect dialect,
                      const Notation& notation) {
  Candidate candidate{{dialect, offset}};
  std::vector<Profile>& records = candidate.sample.records;
  RecordReader reader(text, offset, dialect);
  for (int64_t lines = 1; !reader.at_end() && std::ssize(records) < most_sample_records; ++lines) {
    if (lines % most_sample_records == 0) poll();
    if (const LineKind kind = reader.line_kind(); kind != LineKind::record) {
      const std::string_view line = reader.skip_line();
      if (records.empty()) {
        candidate.sample.comment = line.starts_with('#') ? line : "";
      } else if (kind != LineKind::comment) {
        records.back().precedes_empty_line = true;
      }
      continue;
    }
    Profile record{.text = {}, .offset = reader.offset()};
    try {
      for (reader.start_record(); reader.has_cell();)
        add_cell(reader.next_cell(), notation, record, candidate);
    } catch (const TextError&) {
      break;  // Another separator may suit the quotes. If none does, reading says so.
    }
    if (reader.is_cut_short()) break;
    record.text = text.substr(record.offset - offset, reader.offset() - record.offset);
    if (std::ssize(record.text) > max_line_bytes + 1) refuse_long_line(record.offset);
    if (record.used == 0 && !records.empty()) records.back().precedes_empty_line = true;
    records.push_back(record);
  }
  candidate.sample.cells = usual_cells(records);
  // Alone on a line, 100 200 is more likely two numbers than one.
  if (candidate.sample.cells > 1) candidate.value_bytes += candidate.formatted_bytes;
  return candidate;
}

/// The separator that leaves the most bytes in cells of values wins. So "1,5;2,5" is two numbers,
/// and not 1, "5;2" and 5.
Sample detect_separator(std::string_view text, int64_t offset, char newline,
                        const Notation& notation) {
  const auto split_at = [&](char separator) {
    return try_dialect(text, offset, {separator, newline}, notation);
  };
  const bool has_decimal_commas = notation.decimal() == ',';
  const auto score = [&](const Candidate& candidate) {
    const bool splits_numbers = has_decimal_commas && candidate.sample.dialect.separator == ',';
    return std::tuple(candidate.value_bytes, candidate.quoted_cells,
                      candidate.sample.cells > 1 && !splits_numbers);
  };
  const std::string_view separators = has_decimal_commas ? ";\t|," : ",\t;|";
  Candidate best = split_at(separators[0]);
  for (const char separator : separators.substr(1)) {
    if (text.find(separator) == std::string_view::npos) continue;
    if (Candidate other = split_at(separator); score(other) > score(best)) best = std::move(other);
  }
  // Names such as "Sample 1" have spaces too, so those separate only where nothing else does.
  if (best.sample.cells <= 1 || best.value_bytes == 0 || best.has_run_of_numbers) {
    if (Candidate other = split_at(' '); other.value_bytes > best.value_bytes)
      best = std::move(other);
  }
  return std::move(best.sample);
}

bool can_separate(std::string_view text) {
  return text.size() == 1 && static_cast<unsigned char>(text[0]) < 0x80 && !is_digit(text[0]) &&
         text.find_first_of("\"\r\n#.+-eE") == std::string_view::npos;
}

/// Takes off the line by which Excel is told the separator, such as "sep=;".
std::optional<char> take_separator_line(std::string_view& text, char newline) {
  constexpr std::string_view key = "sep=";
  std::string_view line = text.substr(0, text.find(newline));
  const size_t bytes = line.size() + 1;
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (!line.starts_with(key) || !can_separate(line.substr(key.size()))) return std::nullopt;
  text.remove_prefix(bytes);
  return line.back();
}

bool is_enough(const Sample& sample, int64_t bytes) {
  const int64_t wanted = bytes < (4 << 20) ? 16 : 2;
  return bytes == most_sample_bytes || std::ssize(sample.records) == most_sample_records ||
         std::ranges::count_if(sample.records, &Profile::has_values) >= wanted;
}

void check_encoding(std::string_view start) {
  if (starts_like_utf16(start)) fail(Status::unsupported, "it is UTF-16 text; save it as UTF-8");
  if (has_binary_bytes(start.substr(0, 512)))
    fail(Status::format_error, "it is gzip, but not of text: that starts with ",
         excerpt(start.substr(0, 24)));
}

}  // namespace

RecordReader Sample::cells_of(const Profile& record) const {
  RecordReader reader(record.text, record.offset, dialect);
  reader.start_record();
  return reader;
}

Profile profile_of_comment(const Sample& sample, const Notation& notation) {
  if (sample.comment.empty()) return {};
  const std::string_view text = sample.comment.substr(1);
  const int64_t offset = sample.records.front().offset - std::ssize(text);
  const Candidate candidate = try_dialect(text, offset, sample.dialect, notation);
  return candidate.sample.records.empty() ? Profile{} : candidate.sample.records.front();
}

bool starts_like_utf16(std::string_view start) {
  return start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
}

char detect_newline(const TextFile& file) {
  TextStream stream(file);
  TextBuffer buffer;
  bool is_in_quotes = false;
  bool follows_return = false;
  for (int64_t offset = 0; offset <= max_line_bytes; offset += least_sample_bytes) {
    buffer.truncate(0);
    const bool has_more = stream.append_to(buffer, least_sample_bytes);
    if (offset == 0) check_encoding(buffer.view());
    for (const char each : buffer.view()) {
      if (each == '\n' && !is_in_quotes) return '\n';
      if (follows_return && each != '\r') return '\r';
      is_in_quotes ^= each == '"';
      follows_return = each == '\r' && !is_in_quotes;
    }
    if (!has_more) break;
  }
  return '\n';
}

Sample take_sample(const TextFile& file, char newline, const TextOptions& options,
                   const Notation& notation, TextBuffer& buffer) {
  if (options.separator && !can_separate(*options.separator)) {
    fail(Status::invalid_argument, "separator is ", excerpt(*options.separator),
         ", but must be one ASCII character, and no quote, #, line end or part of a number");
  }
  const int64_t skipped_lines = options.skip_lines.value_or(0);
  if (skipped_lines < 0)
    fail(Status::invalid_argument, "skip_lines is ", skipped_lines, ", but must be 0 or more");
  const int64_t start = offset_after_lines(file, newline, skipped_lines);
  TextStream stream(file, start);
  for (int64_t bytes = least_sample_bytes;; bytes = std::min(4 * bytes, most_sample_bytes)) {
    const bool has_more = stream.append_to(buffer, bytes - buffer.size());
    if (!has_more) buffer.end_line(newline);
    std::string_view text = whole_lines(buffer.view(), newline);
    const int64_t end = start + std::ssize(text);
    if (start + buffer.size() - end > max_line_bytes) refuse_long_line(end);

    constexpr std::string_view byte_order_mark = "\ufeff";
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    std::optional<char> separator = take_separator_line(text, newline);
    if (options.separator) separator = options.separator->front();
    const int64_t offset = end - std::ssize(text);
    Sample sample = separator ? try_dialect(text, offset, {*separator, newline}, notation).sample
                              : detect_separator(text, offset, newline, notation);
    if (has_more && !is_enough(sample, bytes)) continue;
    if (!sample.records.empty()) return sample;
    RecordReader reader(text, offset, sample.dialect);
    if (reader.next_record()) fail_at({reader.offset()}, "a quote is not closed");
    fail(Status::format_error, "it has no table, only empty lines and comments");
  }
}

}  // namespace lx::io::text
