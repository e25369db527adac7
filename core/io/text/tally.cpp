#include "io/text/tally.h"

#include <algorithm>

#include "io/members.h"

namespace lx::io::text {
namespace {

void keep_first(Occurrence& kept, const Occurrence& other) {
  if (other.place.offset < kept.place.offset) kept = other;
}

void add_use(MarkUse& use, const MarkUse& other) {
  keep_first(use.first, other.first);
  use.is_decimal |= other.is_decimal;
}

void check_marks(const MarkUse& point, const MarkUse& comma) {
  if (point.first && comma.first) {
    const bool blames_comma = point.is_decimal == comma.is_decimal
                                  ? comma.first.place.offset > point.first.place.offset
                                  : point.is_decimal;
    const Occurrence& odd = blames_comma ? comma.first : point.first;
    const Occurrence& other = blames_comma ? point.first : comma.first;
    fail_at(odd.place, odd.shown, " has a ", blames_comma ? "comma" : "point", ", but ",
            other.shown, " has a ", blames_comma ? "point" : "comma",
            "; a table has one decimal mark, and no thousands separators");
  }
  for (const MarkUse* use : {&point, &comma}) {
    if (!use->first || use->is_decimal) continue;
    fail_at(use->first.place, use->first.shown,
            " may have a decimal mark or a thousands separator; pass decimal if it is the first, "
            "or else save the numbers without it");
  }
}

}  // namespace

void Occurrence::note(Place where, std::string_view cell) {
  if (!*this) *this = {where, excerpt(cell)};
}

void Tally::add(const Tally& other) {
  rows += other.rows;
  has_truths |= other.has_truths;
  has_numbers |= other.has_numbers;
  has_fractions |= other.has_fractions;
  has_negatives |= other.has_negatives;
  has_missing |= other.has_missing;
  exceeds_int64 |= other.exceeds_int64;
  exceeds_64_bits |= other.exceeds_64_bits;
  keep_first(inexact, other.inexact);
  keep_first(reserved, other.reserved);
  add_use(point, other.point);
  add_use(comma, other.comma);
  keep_first(empty_line, other.empty_line);
  keep_first(bare_separators, other.bare_separators);
  last_row = std::max(last_row, other.last_row);
  last_footer = std::max(last_footer, other.last_footer);
}

DType Tally::best_dtype() const {
  if (!has_numbers && has_truths) return has_missing ? DType::int8 : DType::boolean;
  const bool are_integers =
      has_numbers && !has_fractions && !exceeds_64_bits && !(exceeds_int64 && has_negatives);
  if (!are_integers || (has_missing && !inexact)) return DType::float64;
  return exceeds_int64 ? DType::uint64 : DType::int64;
}

void Tally::check(DType dtype, bool is_dtype_given) const {
  check_marks(point, comma);
  if (empty_line.place.offset < last_row) {
    fail_at(empty_line.place,
            "in a table of one column, an empty line may be a missing value; pass missing_words, "
            "with an empty word if it is one, and without if it is not");
  }
  if (bare_separators) {
    fail_at(bare_separators.place,
            "a line of only separators may be a row of missing values; pass missing_words, with an "
            "empty word if it is one, and without if it is not");
  }
  if (rows > 1 && last_footer == last_row) {
    fail_at({last_footer, 1},
            "the last row is named as if it held totals or a note; "
            "remove it, or pass row_names to read it as a row");
  }
  if (inexact && is_float(dtype) && !is_dtype_given) {
    fail_at(inexact.place, "float64 cannot hold ", inexact.shown,
            " exactly, and no integer dtype holds the whole table; pass dtype to round it, or "
            "columns to read its column apart");
  }
  if (reserved && has_missing && is_integer(dtype)) {
    fail_at(reserved.place, reserved.shown, " is the code that ", dtype,
            " has for the table's missing values; pass another dtype");
  }
}

std::optional<MissingCode> Tally::missing_code(DType dtype) const {
  if (!has_missing || !is_integer(dtype)) return std::nullopt;
  const auto bits = static_cast<uint64_t>(code_for_missing(dtype));
  return MissingCode(Scalar::of_bits(bits, dtype), has_truths && !has_numbers, dtype);
}

int128 code_for_missing(DType dtype) {
  const IntegerLimits limits = integer_limits(dtype);
  return limits.lowest < 0 ? limits.lowest : limits.highest;
}

}  // namespace lx::io::text
