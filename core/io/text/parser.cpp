// Most cells are plain numbers, which are parsed where they lie and have nothing new to tally. Any
// other is first cut out, and then takes the general way, which alone raises errors.
#include "io/text/parser.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

#include "io/text/names.h"
#include "runtime/progress.h"

namespace lx::io::text {
namespace {

/// The part of parsing that is the same for every dtype.
class CellParser {
 public:
  CellParser(const Layout& layout, DType dtype) : layout_(layout), dtype_(dtype) {}

  /// Gives the bits of the element.
  uint64_t read(Cell cell, Place place) {
    const Value value = layout_.notation.read(cell.text);
    if (value.kind == Value::text) refuse_text(cell.text, place);
    if (value.kind == Value::missing) return missing_bits(cell.text, place);
    note(value, cell.text, place);
    return is_float(dtype_) ? float_bits(value, cell.text, place)
                            : integer_bits(value, cell.text, place);
  }

  void read_name(Cell cell, int64_t offset) {
    if (layout_.checks_for_footer && !cell.is_quoted && is_footer_name(cell.text))
      tally.last_footer = offset;
    if (layout_.row_names == RowNames::inferred && layout_.notation.read(cell.text).is_number()) {
      fail_at({offset, 1}, excerpt(cell.text),
              " is a number, but the rows above start with names; pass row_names to say which the "
              "column holds");
    }
  }

  void pass_over(RecordReader& reader, LineKind kind) {
    const int64_t offset = reader.offset();
    const std::string_view line = reader.skip_line();
    if (kind == LineKind::comment) check_comment(line, offset);
    if (layout_.empty_lines == EmptyLines::ambiguous && layout_.looks_like_missing_row(kind))
      (layout_.width == 1 ? tally.empty_line : tally.bare_separators).note({offset}, {});
  }

  [[noreturn]] void refuse_ragged(Place place, int64_t cells) const {
    const bool may_be_fractions = layout_.dialect.separator == ',' && cells + layout_.width == 3;
    fail_at(place, "the row has ", counted(cells, "cell"), ", but the table has ",
            counted(layout_.width, "column"),
            tally.last_row == layout_.first_row ? "; pass skip_lines if it is above the table, or "
                                                : "; mend the row, or pass ",
            may_be_fractions ? "decimal if the comma is a decimal mark, or " : "",
            "separator if that is not ", excerpt({&layout_.dialect.separator, 1}));
  }

  Tally tally;
  /// The decimal mark, once fractions with it have nothing new to tally. Until then it is 0.
  char settled_mark = 0;

 private:
  [[noreturn]] void refuse_text(std::string_view cell, Place place) const {
    // A title may have been taken for the first row, and the header for the second.
    const bool is_near_top = tally.last_row == layout_.first_row ||
                             (!layout_.header && tally.last_row - layout_.first_row < 256);
    fail_at(place, excerpt(cell), " is not a number; ",
            is_formatted_number(cell) && !cell.starts_with('#')
                ? "save it without thousands separators or symbols, or pass decimal for its mark"
                : "pass missing_words if it stands for a missing value",
            is_near_top ? ", header or skip_lines if its line is not a row" : "",
            place.column == 1 ? ", row_names if it names its row" : "",
            ", or columns to leave its column out");
  }

  /// A row that starts with a name such as #7, or with a spreadsheet's ###, must not be lost.
  void check_comment(std::string_view line, int64_t offset) const {
    const bool may_be_name =
        layout_.runs.front().cells.first > 0 && line[0] == '#' && line[1] != ' ';
    const bool may_be_overflow = line.starts_with("###") && layout_.dialect.separator != ' ' &&
                                 line[line.find_first_not_of('#')] == layout_.dialect.separator;
    if (!may_be_name && !may_be_overflow) return;
    RecordReader reader(line, offset, layout_.dialect);
    int64_t cells = 0;
    bool has_number = false;
    for (reader.start_record(); reader.has_cell(); ++cells)
      has_number |= layout_.notation.read(reader.next_cell().text).is_number();
    if (cells >= layout_.width && has_number) {
      fail_at({offset, 1},
              "it may be a comment or a row whose first cell starts with #; put a space "
              "after the #, or the cell in quotes");
    }
  }

  void note(const Value& value, std::string_view cell, Place place) {
    (value.kind == Value::truth ? tally.has_truths : tally.has_numbers) = true;
    tally.has_fractions |= value.kind == Value::real;
    if (value.mark) note_mark(value, cell, place);
    if (value.kind != Value::whole || layout_.dtype) return;
    tally.has_negatives |= value.integer < 0;
    tally.exceeds_int64 |= value.integer > INT64_MAX;
    tally.exceeds_64_bits |= value.integer < INT64_MIN || value.integer > UINT64_MAX;
    if (!tally.inexact && !is_exact_in_float64(value)) tally.inexact.note(place, cell);
    if (value.integer == INT64_MIN || value.integer == UINT64_MAX) tally.reserved.note(place, cell);
  }

  void note_mark(const Value& value, std::string_view cell, Place place) {
    MarkUse& use = value.mark == '.' ? tally.point : tally.comma;
    use.first.note(place, cell);
    const bool may_group = value.mark == ',' || layout_.points_may_group;
    use.is_decimal |=
        layout_.notation.decimal() || !may_group || !has_thousands_separators(value.digits);
    if (use.is_decimal && value.mark != layout_.dialect.separator &&
        (is_float(dtype_) || !layout_.dtype))
      settled_mark = value.mark;
  }

  uint64_t missing_bits(std::string_view cell, Place place) {
    tally.has_missing = true;
    if (is_float(dtype_)) return convert_bits(to_bits(double{NAN}), DType::float64, dtype_);
    if (is_integer(dtype_)) return static_cast<uint64_t>(code_for_missing(dtype_));
    if (layout_.dtype)
      fail_at(place, excerpt(cell),
              " is a missing value, which bool has no code for; pass dtype int8");
    return 0;
  }

  uint64_t float_bits(const Value& value, std::string_view cell, Place place) const {
    const uint64_t bits = dtype_ == DType::float32
                              ? to_bits(nearest_float32(value))
                              : convert_bits(to_bits(value.nearest), DType::float64, dtype_);
    if (std::isinf(from_bits<double>(convert_bits(bits, dtype_, DType::float64))) &&
        std::ranges::any_of(value.digits, is_digit))
      refuse_range(cell, place);
    return bits;
  }

  uint64_t integer_bits(const Value& value, std::string_view cell, Place place) {
    if (!layout_.dtype) return static_cast<uint64_t>(value.integer);
    int128 integer = value.integer;
    // R writes 100000 as 1e+05.
    if (value.kind == Value::real) {
      if (value.nearest != std::trunc(value.nearest) ||
          std::abs(value.nearest) >= exact_whole_bound)
        fail_at(place, excerpt(cell), " is not a whole number in plain digits, but dtype is ",
                dtype_);
      integer = static_cast<int64_t>(value.nearest);
    }
    const bool is_bool = dtype_ == DType::boolean;
    if (!(is_bool ? IntegerLimits{0, 1} : integer_limits(dtype_)).hold(integer))
      refuse_range(cell, place);
    if (!is_bool && integer == code_for_missing(dtype_)) tally.reserved.note(place, cell);
    return static_cast<uint64_t>(integer);
  }

  [[noreturn]] void refuse_range(std::string_view cell, Place place) const {
    fail_at(place, excerpt(cell), " is out of the range of dtype ", dtype_);
  }

  const Layout& layout_;
  DType dtype_;
};

/// Whether a magnitude is one that needs no tally, and is in the range of T whatever its sign.
template <class T>
bool is_ordinary(double magnitude) {
  return magnitude < (std::same_as<T, Float16> ? 65504 : exact_whole_bound);
}

/// These two give the end of a plain number without a sign, or null for anything else.
template <class T>
const char* parse_fraction(const char* digits, const char* text_end, char mark, bool is_negative,
                           T& element) {
  using Float = std::conditional_t<std::same_as<T, float>, float, double>;
  if (!is_digit(*digits)) return nullptr;
  Float magnitude = 0;
  const fast_float::parse_options options(fast_float::chars_format::general, mark);
  const char* end = fast_float::from_chars_advanced(digits, text_end, magnitude, options).ptr;
  if (!is_ordinary<T>(magnitude) || end[-1] == ',') return nullptr;
  // Without a branch, which random signs would defeat.
  const uint64_t sign = uint64_t{is_negative} << (8 * sizeof(Float) - 1);
  element = cast<T>(from_bits<Float>(to_bits(magnitude) | sign));
  return end;
}

template <class T>
const char* parse_whole(const char* digits, bool is_negative, T& element) {
  constexpr int64_t most_digits = 15;
  const char* end = digits;
  uint64_t magnitude = 0;
  for (; is_digit(*end); ++end) magnitude = magnitude * 10 + (*end - '0');
  if (end == digits || end - digits > most_digits || (is_negative & (magnitude == 0)))
    return nullptr;
  const int64_t value = static_cast<int64_t>(magnitude) * (is_negative ? -1 : 1);
  if constexpr (Floating<T>) {
    if (!is_ordinary<T>(static_cast<double>(magnitude))) return nullptr;
  } else if constexpr (std::integral<T>) {
    // The code for missing values is at an end of the range.
    if (!std::in_range<T>(value + (std::is_signed_v<T> ? -1 : 1)) || !std::in_range<T>(value))
      return nullptr;
  } else if (value < 0 || value > 1) {
    return nullptr;
  }
  element = cast<T>(value);
  return end;
}

template <class T>
class RowParser {
 public:
  RowParser(const RecordReader& reader, const Layout& layout)
      : reader_(reader),
        layout_(layout),
        cells_(layout, dtype_of<T>()),
        takes_shortcuts_(!layout.notation.has_missing_numbers()) {}

  Tally parse(T* to, int64_t most_rows) {
    Tally& tally = cells_.tally;
    while (!reader_.at_end()) {
      if (const LineKind kind = reader_.line_kind(); !layout_.is_row(kind)) {
        cells_.pass_over(reader_, kind);
        continue;
      }
      if (tally.rows == most_rows) break;
      tally.last_row = reader_.offset();
      parse_row(to ? to + tally.rows * layout_.columns : nullptr);
      ++tally.rows;
    }
    return std::move(tally);
  }

 private:
  void parse_row(T* row) {
    reader_.start_record();
    int64_t cell = 0;
    if (layout_.has_row_names()) {
      cells_.read_name(reader_.next_cell(), cells_.tally.last_row);
      ++cell;
    }
    for (const CellRun& run : layout_.runs) {
      for (; cell < run.cells.first; ++cell) cut_out(cell);
      for (const Span step : Partition(run.cells, cells_between_polls)) {
        if (step.first > run.cells.first) poll();
        parse_cells(step, row ? row + run.first_column + (step.first - run.cells.first) : nullptr);
      }
      cell = run.cells.end();
    }
    for (; cell < layout_.width; ++cell) cut_out(cell);
    while (reader_.has_cell()) {
      const Place place{reader_.offset(), ++cell};
      if (reader_.next_cell().text.empty()) continue;
      for (; reader_.has_cell(); ++cell) reader_.next_cell();
      cells_.refuse_ragged(place, cell);
    }
  }

  Cell cut_out(int64_t cell) {
    if (!reader_.has_cell()) cells_.refuse_ragged({cells_.tally.last_row, cell + 1}, cell);
    return reader_.next_cell();
  }

  void parse_cells(Span cells, T* to) {
    for (int64_t i = 0; i < cells.count; ++i) {
      T element{};
      if (!take_plain_number(element)) element = take_any_cell(cells.first + i);
      if (to) to[i] = element;
    }
  }

  [[gnu::flatten]] bool take_plain_number(T& element) {
    if (!reader_.has_cell() || !takes_shortcuts_) return false;
    const char* start = reader_.cell_start();
    const bool is_negative = *start == '-';
    const char* digits = start + is_negative;
    if (const char mark = cells_.settled_mark) {
      const char* end = parse_fraction(digits, reader_.text_end(), mark, is_negative, element);
      return end && reader_.end_cell_at(end);
    }
    const char* end = parse_whole(digits, is_negative, element);
    if (!end || !reader_.end_cell_at(end)) return false;
    cells_.tally.has_numbers = true;
    cells_.tally.has_negatives |= is_negative;
    return true;
  }

  [[gnu::noinline]] T take_any_cell(int64_t cell) {
    const Place place{reader_.offset(), cell + 1};
    return from_bits<T>(cells_.read(cut_out(cell), place));
  }

  static constexpr int64_t cells_between_polls = 1 << 16;

  RecordReader reader_;
  const Layout& layout_;
  CellParser cells_;
  bool takes_shortcuts_;
};

}  // namespace

Tally parse_rows(const RecordReader& reader, const Layout& layout, const Destination& to) {
  return with_type(to.dtype, [&]<class T>(T) {
    return RowParser<T>(reader, layout).parse(reinterpret_cast<T*>(to.elements), to.most_rows);
  });
}

int64_t skip_rows(RecordReader& reader, const Layout& layout, int64_t most_rows) {
  int64_t rows = 0;
  for (; rows < most_rows && layout.next_row(reader); ++rows) reader.finish_record();
  return rows;
}

}  // namespace lx::io::text
