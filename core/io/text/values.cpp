#include "io/text/values.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "io/text/records.h"

namespace lx::io::text {
namespace {

constexpr std::string_view typographic_minus = "\u2212";
constexpr std::string_view en_dash = "\u2013";

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  const bool is_there = text.starts_with(prefix);
  if (is_there) text.remove_prefix(prefix.size());
  return is_there;
}

/// Gives how many there were.
int64_t remove_digits(std::string_view& text) {
  const int64_t count = std::ranges::find_if_not(text, is_digit) - text.begin();
  text.remove_prefix(count);
  return count;
}

template <class Float>
bool parse_all(std::string_view digits, char mark, Float& number) {
  const fast_float::parse_options options(fast_float::chars_format::general, mark ? mark : '.');
  const auto [end, error] =
      fast_float::from_chars_advanced(digits.begin(), digits.end(), number, options);
  return error != std::errc::invalid_argument && end == digits.end();
}

bool is_usual_missing_word(std::string_view cell) {
  // Not Na, which is sodium.
  constexpr std::array<std::string_view, 8> words{"",    "NA",   "na",  "N/A",
                                                  "n/a", "#N/A", "#NV", "<NA>"};
  return std::ranges::find(words, cell) != words.end();
}

std::string_view without_ornaments(std::string_view text) {
  constexpr std::array<std::string_view, 12> ornaments{
      " ", "\u00a0", "$", "\u20ac", "\u00a3", "\u00a5", "%", "(", ")", "+", "-", typographic_minus};
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view ornament : ornaments) {
      remove_prefix(text, ornament);
      if (text.ends_with(ornament)) text.remove_suffix(ornament.size());
    }
  }
  return text;
}

/// Whether it is nothing, or a decimal mark and digits.
bool is_decimal_part(std::string_view text) {
  return text.empty() || ((text[0] == '.' || text[0] == ',') && is_digits(text.substr(1)));
}

}  // namespace

Notation::Notation(const TextOptions& options)
    : missing_words_(options.missing_words.value_or(Labels())) {
  if (const auto& decimal = options.decimal) {
    if (decimal != "." && decimal != ",")
      fail(Status::invalid_argument, "decimal is ", excerpt(*decimal), ", but must be '.' or ','");
    decimal_ = decimal->front();
  }
  for (const std::string& word : missing_words_) {
    if (const Value value = read_number(word); value.is_number())
      missing_numbers_.push_back(value.nearest);
  }
}

Value Notation::read_number(std::string_view cell) const {
  Value value;
  value.is_negative = remove_prefix(cell, "-") || remove_prefix(cell, typographic_minus) ||
                      remove_prefix(cell, en_dash);
  if (!value.is_negative) remove_prefix(cell, "+");
  value.digits = cell;
  const int64_t whole_digits = remove_digits(cell);
  if (cell.starts_with('.') && decimal_ != ',') value.mark = '.';
  if (cell.starts_with(',') && decimal_ != '.' && cell.size() > 1) value.mark = ',';
  if (value.digits.starts_with('-') || !parse_all(value.digits, value.mark, value.nearest))
    return {};
  if (std::isnan(value.nearest)) return {cell.size() == 3 ? Value::missing : Value::text};
  value.kind = cell.empty() ? Value::whole : Value::real;
  for (const char digit : value.digits.substr(0, cell.empty() ? whole_digits : 0)) {
    if (value.integer >> 64 == 0) value.integer = value.integer * 10 + (digit - '0');
  }
  if (value.is_negative) {
    value.nearest = -value.nearest;
    value.integer = -value.integer;
  }
  return value;
}

Value Notation::read(std::string_view cell) const {
  if (std::ranges::find(missing_words_, cell) != missing_words_.end()) return {Value::missing};
  // Quotes keep the spaces of a padded number.
  while (cell.starts_with(' ')) cell.remove_prefix(1);
  while (cell.ends_with(' ')) cell.remove_suffix(1);
  if (is_usual_missing_word(cell)) return {Value::missing};
  if (matches_in_any_case(cell, "true") || cell == "WAHR")
    return {.kind = Value::truth, .nearest = 1, .integer = 1};
  if (matches_in_any_case(cell, "false") || cell == "FALSCH") return {Value::truth};
  const Value value = read_number(cell);
  const bool is_comparable =
      value.kind == Value::real ||
      (value.kind == Value::whole && std::abs(value.nearest) < exact_whole_bound);
  if (is_comparable && std::ranges::count(missing_numbers_, value.nearest) > 0)
    return {Value::missing};
  return value;
}

bool is_digits(std::string_view text) { return remove_digits(text) > 0 && text.empty(); }

bool matches_in_any_case(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, [](char given, char lower) {
    return given == lower || (given >= 'A' && given <= 'Z' && given - 'A' + 'a' == lower);
  });
}

bool is_exact_in_float64(const Value& value) {
  const double magnitude = std::abs(value.nearest);
  if (magnitude < exact_whole_bound) return true;
  std::array<char, std::numeric_limits<double>::max_exponent10 + 1> exact;
  char* end = std::to_chars(exact.begin(), exact.end(), magnitude, std::chars_format::fixed, 0).ptr;
  return value.digits.substr(value.digits.find_first_not_of('0')) ==
         std::string_view(exact.data(), end);
}

float nearest_float32(const Value& value) {
  if (value.kind == Value::truth) return static_cast<float>(value.nearest);
  float magnitude = 0;
  parse_all(value.digits, value.mark, magnitude);
  return value.is_negative ? -magnitude : magnitude;
}

bool has_thousands_separators(std::string_view text) {
  remove_prefix(text, "-");
  if (text.starts_with('0')) return false;
  if (const int64_t leading = remove_digits(text); leading < 1 || leading > 3) return false;
  for (const std::string_view separator : {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"}) {
    if (!text.starts_with(separator)) continue;
    while (remove_prefix(text, separator)) {
      if (remove_digits(text) != 3) return false;
    }
    return is_decimal_part(text);
  }
  return false;
}

bool is_formatted_number(std::string_view text) {
  if (starts_with_spreadsheet_error(text)) return true;
  text = without_ornaments(text);
  return has_thousands_separators(text) || (remove_digits(text) > 0 && is_decimal_part(text));
}

}  // namespace lx::io::text
