#include "io/text/header.h"

#include <algorithm>
#include <array>

namespace lx::io::text {
namespace {

using Records = std::span<const Profile>;

/// The cells of a record, as the numbers that might label columns.
struct NumberSequence {
  NumberSequence(RecordReader reader, int64_t skipped) {
    const Notation notation;
    for (; skipped > 0 && reader.has_cell(); --skipped) reader.next_cell();
    while (reader.has_cell()) {
      const std::string_view cell = reader.next_cell().text;
      if (cell.empty() && !reader.has_cell()) break;
      const double value = notation.read(cell).nearest;
      is_whole &= is_digits(cell);
      if (count++ == 0) first = value;
      rises &= count == 1 || value > last;
      falls &= count == 1 || value < last;
      last = value;
    }
  }

  bool counts_up() const {
    return is_whole && rises && last - first + 1 == static_cast<double>(count);
  }
  /// As pandas numbers the columns that have no names.
  bool counts_from_zero() const { return counts_up() && first == 0; }
  bool is_years() const {
    return is_whole && (rises || falls) && std::min(first, last) >= 1900 &&
           std::max(first, last) <= 2100;
  }
  /// Whether whole numbers look like the names of the columns, given the line below.
  bool may_be_names_above(const NumberSequence& next) const {
    if (count > 1 && is_years()) return !next.is_years();
    return count > 2 && counts_from_zero() && !next.counts_up();
  }

  int64_t count = 0;
  double first = 0;
  double last = 0;
  bool is_whole = true;
  bool rises = true;
  bool falls = true;
};

std::string_view trimmed(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  return line.substr(0, line.find_last_not_of(" \r\n") + 1);
}

/// Such as 1.5x, <5 and "about 1.5".
bool is_garbled_number(std::string_view text) {
  const size_t first = text.find_first_not_of("+-.<>=~ ");
  if (first != std::string_view::npos && is_digit(text[first])) return true;
  const size_t space = text.rfind(' ');
  return space != std::string_view::npos && Notation().read(text.substr(space + 1)).mark != 0;
}

/// Such as 1.5kg and 1.0D+00, but not the date 01.02.2024.
bool is_measurement(std::string_view text) {
  const size_t unit = text.find_first_not_of("-0123456789.,");
  return unit != std::string_view::npos && Notation().read(text.substr(0, unit)).mark != 0 &&
         is_digit(text[unit - 1]);
}

bool may_start_with_names(Records rows) {
  return std::ranges::any_of(rows, &Profile::starts_with_text) &&
         std::ranges::none_of(rows, [](const Profile& row) {
           return row.starts_with_number || is_measurement(row.first.text);
         });
}

bool is_title_of_names(Cell cell) {
  constexpr std::array<std::string_view, 8> words{"id",      "name",  "gene", "sample",
                                                  "country", "label", "row",  "index"};
  return !cell.is_quoted && std::ranges::any_of(words, [&](auto word) {
    return matches_in_any_case(cell.text, word);
  });
}

/// As in 1,050 and 3,05.
bool has_zero_after(char separator, std::string_view line) {
  for (size_t i = 0; i + 2 < line.size(); ++i) {
    if (line[i] == separator && line[i + 1] == '0' && is_digit(line[i + 2])) return true;
  }
  return false;
}

/// A record whose cells are all in quotes, above one whose values are not, is names whatever they
/// look like.
void take_quotes_for_text(std::vector<Profile>& records) {
  const auto is_unquoted = [](const Profile& record) { return record.unquoted_values > 0; };
  const auto values = std::ranges::find_if(records, is_unquoted);
  if (values == records.begin() || values == records.end()) return;
  Profile& record = values[-1];
  const bool follows_values =
      std::ranges::any_of(records.begin(), values - 1, &Profile::has_values);
  if (follows_values || record.quoted_by_choice == 0 || record.quoted < record.filled()) return;
  record.texts = record.quoted;
  record.numbers = record.missing_words = 0;
  record.starts_with_number = false;
  record.starts_with_text = record.first.is_quoted;
}

enum class FirstLine : uint8_t { row, header, ambiguous };

class PartFinder {
 public:
  PartFinder(const Sample& sample, const TextOptions& options, const Notation& notation)
      : sample_(sample),
        records_(sample.records),
        options_(options),
        notation_(notation),
        has_header_(options.named_columns ? true : options.header) {
    for (const Profile& record : records_) {
      if (record.cells == sample.cells && record.has_values())
        width_ = std::max(width_, record.used);
    }
    if (width_ == 0) width_ = sample.cells;
    values_ = {std::ranges::find_if(records_, [&](auto& each) { return is_row(each); }),
               records_.end()};
  }

  Parts find() const {
    if (const Profile* header = has_header_ == false ? nullptr : header_of_text())
      return parts_below(*header);
    const Records rows = after_title();
    const FirstLine first = has_header_ == false ? FirstLine::row : kind_of_first_line(rows);
    if (const auto header = header_in_comment(rows, first))
      return {header, rows, width_, row_names_in(rows)};
    if (has_header_ == true) return parts_below(rows.front());
    check_columns_are_apart(rows);
    if (first == FirstLine::ambiguous) {
      fail_at(
          {rows.front().offset, 1}, excerpt(trimmed(rows.front().text)),
          " may be a header, a title or a row of values; pass header or skip_lines to say which");
    }
    if (first == FirstLine::header) return parts_below(rows.front());
    return {std::nullopt, rows, width_, row_names_in(rows)};
  }

 private:
  Records below(const Profile& record) const {
    return records_.subspan(&record - records_.data() + 1);
  }
  bool fits(const Profile& record) const { return record.cells >= width_ && record.used <= width_; }
  bool is_one_short(const Profile& record) const {
    return record.cells == sample_.cells - 1 && record.used == width_ - 1;
  }
  int64_t texts_in_rows() const { return values_.empty() ? 0 : values_.front().texts; }

  /// Whether it is surely no title, nor a note such as "Samples:,12".
  bool is_row(const Profile& record) const {
    if (!record.has_values() || record.first.text.ends_with(':')) return false;
    if (record.starts_with_text && records_.back().starts_with_number) return false;
    return (!record.starts_with_text && record.texts <= record.values()) ||
           (fits(record) && record.filled() >= std::min<int64_t>(width_, 3));
  }

  RowNames row_names_in(Records rows) const {
    if (options_.row_names) return *options_.row_names ? RowNames::declared : RowNames::none;
    if (width_ < 2 || rows.empty()) return RowNames::none;
    const auto starts_with_quote = [](const Profile& row) { return row.first.is_quoted; };
    const auto has_quotes_by_choice = [&](const Profile& row) {
      return row.unquoted_values > 0 &&
             (row.starts_with_text ||
              row.first.text.find(sample_.dialect.separator) == std::string_view::npos);
    };
    if (std::ranges::all_of(rows, starts_with_quote) &&
        std::ranges::any_of(rows, has_quotes_by_choice))
      return RowNames::declared;
    const bool are_mostly_text =
        2 * std::ranges::count_if(rows, &Profile::starts_with_text) > std::ssize(rows);
    return are_mostly_text && may_start_with_names(rows) ? RowNames::inferred : RowNames::none;
  }

  /// How many columns a record would name as the header, or 0 if it cannot be that.
  int64_t columns_named_by(const Profile& record) const {
    if (record.has_values()) return 0;
    if (is_one_short(record) && options_.row_names != false) {
      const Records rows = below(record);
      const bool may_have_names =
          row_names_in(rows) != RowNames::none ||
          (!record.precedes_empty_line &&
           std::ranges::all_of(rows, [](auto& row) { return is_digits(row.first.text); }));
      return may_have_names ? record.filled() : 0;
    }
    if (record.cells < width_ || record.used > sample_.cells) return 0;
    if (width_ == 1) return record.texts;
    const int64_t corner = record.first.text.empty() ? 1 : 0;
    const bool has_names = record.later_texts() > 0 && record.texts + corner > texts_in_rows();
    return has_names ? record.filled() + corner : 0;
  }

  /// The fullest line of names above the values. Of two alike the later may be a row of bad cells,
  /// so it counts only if an empty line sets the other apart.
  const Profile* header_of_text() const {
    const size_t above = records_.size() - values_.size();
    const Profile* header = nullptr;
    int64_t most = 0;
    for (const Profile& record :
         records_.first(options_.skip_lines ? std::min<size_t>(above, 1) : above)) {
      const int64_t named = columns_named_by(record);
      if (named > most || (named == most && header && header->precedes_empty_line)) {
        header = &record;
        most = named;
      }
    }
    if (header && !has_header_) check_lone_name(*header);
    return header;
  }

  /// As in plink2's "#IID PC1". NumPy's "# a b" is like any prose, so a header must be asked for.
  std::optional<Profile> header_in_comment(Records rows, FirstLine first) const {
    if (has_header_ == false || first != FirstLine::row || rows.data() != records_.data())
      return std::nullopt;
    const Profile names = profile_of_comment(sample_, notation_);
    if (names.texts != width_ || names.used != width_) return std::nullopt;
    if (!has_header_ && (width_ == 1 || names.text.starts_with(' '))) return std::nullopt;
    if (width_ == 1 && names.first.text.find(' ') != std::string_view::npos) return std::nullopt;
    return names;
  }

  /// Above a single column of values, no other cell shows that a record is the header.
  void check_lone_name(const Profile& header) const {
    const bool is_lone = width_ == 1 + (row_names_in(below(header)) != RowNames::none);
    if (is_lone && header.filled() == width_ && !header.last.is_quoted &&
        is_garbled_number(header.last.text)) {
      fail_at({header.offset, header.cells}, excerpt(header.last.text),
              " may be a name or a mistyped number; pass header to say which");
    }
  }

  /// For a record above the values, in a table with no header of text.
  bool is_title(const Profile& record) const {
    if (record.filled() == 1) {
      if (is_garbled_number(record.first.text) && !record.precedes_empty_line) return false;
      if (!fits(record) || record.precedes_empty_line || has_header_ == true) return true;
      if (width_ == 1 || !record.starts_with_text) return false;
      if (row_names_in(below(record)) == RowNames::none) return true;
      fail_at({record.offset}, excerpt(record.first.text),
              " may be a title or a row of missing values; pass skip_lines to say where the table "
              "starts");
    }
    if (fits(record)) return false;
    // Between other separators than blanks, these are the cells of a ragged table.
    const bool may_be_prose = sample_.dialect.separator == ' ' || record.precedes_empty_line;
    return may_be_prose && record.texts > record.values() && record.texts > texts_in_rows();
  }

  Records after_title() const {
    Records rows = records_;
    while (!options_.skip_lines && rows.size() > std::max<size_t>(values_.size(), 1) &&
           is_title(rows.front()))
      rows = rows.subspan(1);
    return rows;
  }

  /// Refuses rows such as 1,234 that may each be one number.
  void check_columns_are_apart(Records rows) const {
    const char separator = sample_.dialect.separator;
    if (options_.separator || rows.empty() || width_ < 2 || (separator != ',' && separator != ' '))
      return;
    bool are_grouped = width_ == 2;
    bool has_zero = false;
    for (const Profile& row : rows) {
      const std::string_view line = trimmed(row.text);
      const bool is_grouped = has_thousands_separators(line);
      if (!is_grouped && !notation_.read(line).is_number()) return;
      are_grouped &= is_grouped;
      has_zero |= has_zero_after(separator, line);
    }
    const bool has_one_name =
        rows.data() != records_.data() && !rows.data()[-1].precedes_empty_line;
    if (!are_grouped && !has_zero && !has_one_name) return;
    fail_at({rows.front().offset, 1}, excerpt(trimmed(rows.front().text)),
            " may be one number or several; pass separator for several, or decimal for one with a "
            "decimal comma");
  }

  /// For a table with no header of text.
  FirstLine kind_of_first_line(Records rows) const {
    const Profile& first = rows.front();
    const Records rest = rows.subspan(1);
    if (width_ < 2 || !fits(first)) return FirstLine::row;
    const bool has_corner = first.first.text.empty();
    if (rest.empty())
      return has_corner && first.quoted == first.cells ? FirstLine::header : FirstLine::row;
    const bool has_names = row_names_in(rest) != RowNames::none;
    const NumberSequence sequence(sample_.cells_of(first), has_corner || has_names ? 1 : 0);
    const bool is_from_pandas = sequence.counts_from_zero() && rest.front().first.text == "0";
    if (has_corner && (has_names || is_from_pandas || may_start_with_names(rest)))
      return FirstLine::header;
    const bool is_odd = has_corner ? may_label_axis(first, sequence, rest)
                                   : stands_out(first, sequence, rest, has_names);
    return is_odd ? FirstLine::ambiguous : FirstLine::row;
  }

  /// For a first record whose first cell is empty.
  static bool may_label_axis(const Profile& first, const NumberSequence& sequence, Records rest) {
    const bool is_ordered = sequence.count > 2 && (sequence.rises || sequence.falls);
    return first.numbers == sequence.count && (sequence.is_whole || is_ordered) &&
           std::ranges::all_of(rest, &Profile::starts_with_number);
  }

  /// Whether a first record of numbers is unlike the rest, in a way that headers are.
  bool stands_out(const Profile& first, const NumberSequence& sequence, Records rest,
                  bool has_names) const {
    const auto has_fewer_texts = [&](const Profile& row) { return row.texts < first.texts; };
    // With all columns read, the text itself is refused.
    if (options_.columns && first.fractions == 0 && first.later_texts() > 0 &&
        std::ranges::all_of(rest, has_fewer_texts))
      return true;
    if (!sequence.is_whole) return false;
    if (has_names && is_title_of_names(first.first)) return true;
    if (sequence.may_be_names_above(NumberSequence(sample_.cells_of(rest.front()), has_names)))
      return true;
    if (sequence.count == 1) {
      // Such as "Survey, 2024", above values that are nothing like a year.
      const auto is_alike = [](auto& row) {
        return row.last.text.size() >= 4 && is_digits(row.last.text);
      };
      return sequence.is_years() && !first.first.is_quoted && std::ranges::none_of(rest, is_alike);
    }
    const auto has_only_fractions = [](const Profile& row) { return row.fractions == row.numbers; };
    const bool may_be_labels =
        sequence.counts_from_zero() ||
        (sequence.rises && sequence.count > 2 && (has_names || rest.size() > 1));
    return may_be_labels && std::ranges::any_of(rest, &Profile::fractions) &&
           std::ranges::all_of(rest, has_only_fractions);
  }

  /// As R and pandas do for rows that have no names.
  bool are_numbered(Records rows) const {
    if (width_ < 3 || rows.size() < 2) return false;
    int64_t number = rows.front().first.text == "0" ? 0 : 1;
    return std::ranges::all_of(rows,
                               [&](auto& row) { return row.first.text == to_text(number++); });
  }

  Parts parts_below(const Profile& header) const {
    Parts parts{header, below(header), std::max(width_, header.used)};
    parts.row_names = row_names_in(parts.rows);
    parts.header_is_short = is_one_short(header) && options_.row_names != false;
    if (parts.header_is_short) {
      if (parts.row_names == RowNames::none && !are_numbered(parts.rows)) {
        check_columns_are_apart(parts.rows);
        fail_at({header.offset},
                "it has one cell fewer than the rows; pass row_names if they start "
                "with their names, or skip_lines if it is a title");
      }
      parts.row_names = RowNames::declared;
    } else if (header.cells < width_) {
      fail_at({header.offset}, "the header has ", counted(header.cells, "cell"),
              ", but the rows have ", width_, "; pass skip_lines if it is a title, or separator");
    } else if (header.first.text.empty() && parts.width > 1 && options_.row_names != false) {
      parts.row_names = RowNames::declared;
    } else if (!options_.row_names &&
               std::ranges::none_of(parts.rows, &Profile::starts_with_text)) {
      parts.row_names = RowNames::none;  // Under a name of their own, quoted numbers are values.
    }
    return parts;
  }

  const Sample& sample_;
  Records records_;
  const TextOptions& options_;
  const Notation& notation_;
  std::optional<bool> has_header_;
  int64_t width_ = 0;
  /// The records from the first that is surely a row.
  Records values_;
};

}  // namespace

Parts find_parts(Sample& sample, const TextOptions& options, const Notation& notation) {
  if (options.header != false) take_quotes_for_text(sample.records);
  return PartFinder(sample, options, notation).find();
}

bool is_doubtful_first_line(std::string_view lines, Dialect dialect, bool has_name) {
  RecordReader reader(lines, 0, dialect);
  if (!reader.next_record()) return false;
  const NumberSequence first(reader, has_name);
  reader.finish_record();
  if (first.count == 2 && has_thousands_separators(trimmed(lines.substr(0, reader.offset()))))
    return true;
  return reader.next_record() && first.may_be_names_above(NumberSequence(reader, has_name));
}

}  // namespace lx::io::text
