// What the text of a cell stands for.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "array/integers.h"
#include "io/options.h"

namespace lx::io::text {

/// Below this magnitude, float64 holds every whole number.
inline constexpr double exact_whole_bound = 0x1p53;

struct Value {
  enum Kind : uint8_t { missing, truth, whole, real, text };

  bool is_number() const { return kind != missing && kind != text; }

  Kind kind = text;
  bool is_negative = false;
  /// The decimal mark that it has, or 0.
  char mark = 0;
  /// Without its sign.
  std::string_view digits = {};
  /// The nearest float64.
  double nearest = 0;
  /// For `truth` and `whole`. It stops growing once no dtype holds it.
  int128 integer = 0;
};

class Notation {
 public:
  /// Refuses a decimal mark that is none.
  explicit Notation(const TextOptions& options = {});

  Value read(std::string_view cell) const;
  /// 0 if either mark is read.
  char decimal() const { return decimal_; }
  bool has_missing_numbers() const { return !missing_numbers_.empty(); }

 private:
  Value read_number(std::string_view cell) const;

  char decimal_ = 0;
  Labels missing_words_;
  /// So that -999 also covers -999.0.
  std::vector<double> missing_numbers_;
};

inline bool is_digit(char each) { return each >= '0' && each <= '9'; }
bool is_digits(std::string_view text);
/// `word` is in lower case.
bool matches_in_any_case(std::string_view text, std::string_view word);

/// For a whole number.
bool is_exact_in_float64(const Value& value);
/// Rounded once, from the digits.
float nearest_float32(const Value& value);

/// Such as 1,234, 1.234,5 and 1 234 567.
bool has_thousands_separators(std::string_view text);
/// What a spreadsheet shows in a cell of numbers: those, $5, 5%, (5) or #DIV/0!.
bool is_formatted_number(std::string_view text);

}  // namespace lx::io::text
