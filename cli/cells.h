// Values as they are printed.
#pragma once

#include <longaxis.hpp>
#include <string>
#include <vector>

#include "elements.h"

namespace lx::cli {

struct Cell {
  std::string text;
  std::string json;
  bool is_number = false;
};

using Cells = std::vector<Cell>;

Cell number_cell(const std::string& digits);
Cell missing_cell();
/// For what does not apply.
Cell empty_cell();
Cell text_cell(std::string_view text);
Cell truth_cell(bool truth);
Cell integer_cell(int128 number);
/// With the fewest digits that tell it from the other values of its dtype.
Cell float_cell(double number, DType dtype = float64);
/// For people it has so many significant digits, and in JSON all.
Cell rounded_cell(double number, int digits);
/// With 7 digits, or as many as reach past the point.
Cell statistic_cell(double number);
Cell shape_cell(const Dims& shape);
/// It reads as a slice does.
Cell position_cell(const Dims& index);
Cell list_cell(const Cells& items);

/// In row-major order.
std::vector<int128> integers_of(const Array& x);
std::vector<double> reals_of(const Array& x);
/// The same, with regard to its missing-value code.
Cells cells_of(const Array& x);

}  // namespace lx::cli
