#pragma once

#include <longaxis.hpp>

namespace lx::cli {

/// What one pass tells of the elements of some lines that are not missing. Each is a column with a
/// row for each line, and means nothing where the count is 0.
struct Moments {
  Array count;
  Array min;
  Array max;
  Array mean;
  /// The root of the mean squared deviation, which overflows later than a sum of squares.
  Array spread;
  /// The mean less the min, for 64-bit integers alone, whose mean is too coarse to subtract.
  Array mean_excess{};

  /// Of the rows of a matrix.
  static Moments of(const Array& lines);
};

/// Those of two parts of the same lines together.
Moments merged(const Moments& a, const Moments& b);

}  // namespace lx::cli
