#include "cells.h"

#include <array>
#include <charconv>
#include <cmath>

#include "text.h"

namespace lx::cli {
namespace {

template <class Items, class Text>
std::string joined(const Items& items, std::string_view separator, const Text& text_of) {
  std::string text;
  for (const auto& item : items) (text += text_of(item)) += separator;
  return text.substr(0, text.size() - separator.size());
}

std::string joined(const Dims& dims, std::string_view separator) {
  return joined(dims, separator, [](int64_t each) { return std::to_string(each); });
}

template <class Wide>
std::vector<int128> integers_through(const Array& x) {
  const std::vector<Wide> elements = astype(x, dtype_of<Wide>()).template to_vector<Wide>();
  return {elements.begin(), elements.end()};
}

}  // namespace

Cell number_cell(const std::string& digits) { return {digits, digits, true}; }
Cell missing_cell() { return {"NA", "null", true}; }
Cell empty_cell() { return {"", "null"}; }
Cell text_cell(std::string_view text) { return {printable(text), json_string(text)}; }
Cell truth_cell(bool truth) { return number_cell(truth ? "true" : "false"); }

Cell integer_cell(int128 number) {
  const auto magnitude = static_cast<uint64_t>(number < 0 ? -number : number);
  return number_cell((number < 0 ? "-" : "") + std::to_string(magnitude));
}

Cell float_cell(double number, DType dtype) {
  if (std::isnan(number)) return missing_cell();
  // JSON has no number for these, and most languages read the words as one.
  if (std::isinf(number))
    return number > 0 ? Cell{"inf", "\"Infinity\"", true} : Cell{"-inf", "\"-Infinity\"", true};
  const double size = std::abs(number);
  const bool is_plain = size == 0 || (size >= 1e-4 && size < 1e16);
  const auto form = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> digits{};
  if (dtype == float64) {
    std::to_chars(digits.begin(), digits.end(), number, form);
  } else {
    std::to_chars(digits.begin(), digits.end(), static_cast<float>(number), form);
  }
  return number_cell(digits.data());
}

Cell rounded_cell(double number, int digits) {
  Cell cell = float_cell(number);
  const double rounded = std::strtod(formatted("%.*g", digits, number).c_str(), nullptr);
  if (std::isfinite(rounded)) cell.text = float_cell(rounded).text;
  return cell;
}

Cell statistic_cell(double number) {
  const double size = std::abs(number);
  return rounded_cell(number,
                      size >= 1e6 && size < 1e16 ? static_cast<int>(std::log10(size)) + 2 : 7);
}

Cell shape_cell(const Dims& shape) {
  return {"(" + joined(shape, ", ") + ")", "[" + joined(shape, ", ") + "]"};
}

Cell position_cell(const Dims& index) {
  return {joined(index, ","), "[" + joined(index, ", ") + "]", true};
}

Cell list_cell(const Cells& items) {
  return {joined(items, " ", [](const Cell& each) { return each.text; }),
          "[" + joined(items, ", ", [](const Cell& each) { return each.json; }) + "]"};
}

std::vector<int128> integers_of(const Array& x) {
  return x.dtype() == uint64 ? integers_through<uint64_t>(x) : integers_through<int64_t>(x);
}

std::vector<double> reals_of(const Array& x) { return astype(x, float64).to_vector<double>(); }

Cells cells_of(const Array& x) {
  Cells cells;
  const DType dtype = x.dtype();
  if (is_float(dtype)) {
    for (const double each : reals_of(x)) cells.push_back(float_cell(each, dtype));
    return cells;
  }
  const std::optional<int128> code = code_of(x.missing());
  const bool are_truths = dtype == bool_ || x.missing().logical;
  for (const int128 each : integers_of(x)) {
    cells.push_back(each == code ? missing_cell()
                    : are_truths ? truth_cell(each != 0)
                                 : integer_cell(each));
  }
  return cells;
}

}  // namespace lx::cli
