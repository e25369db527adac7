// Rows that stand for places in a file. Positions count from 0, in the file and not in its slice.
#pragma once

#include "input.h"
#include "output.h"

namespace lx::cli {

/// For a table with a row for each position on some axes of the input, in row-major order. It gets
/// columns in front that say which, and what names the file has for that.
Table with_positions(const Input& input, const Dims& axes, Table table);

/// The same where each row is one element, whose positions in row-major order are given.
Table with_element_positions(const Input& input, std::vector<int64_t> positions, Table table);

}  // namespace lx::cli
