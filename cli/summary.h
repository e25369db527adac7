// The statistics of an array along some axes, in one to three passes over it.
#pragma once

#include <longaxis.hpp>

namespace lx::cli {

/// Each has a row for each position on the other axes, in row-major order. Where the count is 0,
/// the rest means nothing.
struct Summary {
  Array count;
  Array min;
  Array max;
  Array mean;
  /// The root of the mean squared deviation.
  Array spread;
  /// For each of the three quartiles, the elements on its two sides.
  Array neighbours;
};

/// `kept` has the other axes, in rising order.
Summary summarize(const Array& x, const Dims& kept);

}  // namespace lx::cli
