// How near two vectors are: exactly, and as a lower bound that is one matrix product.
#pragma once

#include "ops/operators.h"

namespace lx::ops {

/// Each row over its length, in float64. A zero row gives NaN.
Array unit_rows(const Array& x);

/// For each row of a with the same row of b, a float64 that is lower the nearer they are.
Array exact_keys(const Array& a, const Array& b, Metric metric);
Array distances_from_keys(const Array& keys, Metric metric);

/// Rules out most pairs of some queries and many points, and never one that is near enough.
///
/// A squared distance is |q|^2 + |p|^2 - 2 q.p, and an inner product is the last term alone. The
/// rounding error of either is at most `slack * (|q|^2 + |p|^2)`, which is taken off. Distances are
/// measured from the middle of the queries, so that it is small however far they are from zero.
class KeyBounds {
 public:
  KeyBounds(const Array& queries, Metric metric, DType terms, int64_t most_points);

  DType terms() const { return left_.dtype(); }
  /// With a row for each query and a column for each point. Valid until the next.
  Array scores(const Array& points) const;
  /// A column of what the score of a point is below, if its key is no higher than these. The keys
  /// are those of the queries at `rows`, and NaN where any point will do.
  Array limits(const Array& keys, const Array& rows) const;

 private:
  /// Writes the rows as they are multiplied, and gives what their lengths add to the bound.
  Array prepare(const Array& rows, const Array& into, double if_nan) const;

  Metric metric_;
  double slack_;
  std::optional<Array> centre_;
  /// Each has a last column for the points' part of the bound.
  Array left_;
  Array right_;
  Array scores_;
  Array query_parts_;
};

}  // namespace lx::ops
