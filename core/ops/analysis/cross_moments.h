// What covariances, correlations and their gradients are made of: for pairs of columns, the sums of
// products about their means, over the rows that both have.
#pragma once

#include <optional>

#include "ops/analysis/centring.h"
#include "ops/support/row_blocks.h"
#include "ops/support/terms.h"

namespace lx::ops {

/// One side of each pair, in the units of its centring.
struct Margin {
  Centring centring;
  Array means;
  /// Of the deviations from those means.
  Array squares;

  /// Whether taking the means out of the squares has left too few digits.
  Array has_cancelled(const Array& counts) const;
};

/// Each array is float64, and broadcasts to the shape of `products`.
struct CrossMoments {
  Array counts;
  Array products;
  Margin x;
  Margin y;

  Array divisors(double correction) const;
  /// In the units of the columns' own products.
  Array unscaled(const Array& values) const;
  Array covariances(double correction) const { return unscaled(products / divisors(correction)); }
  Array correlations() const;
};

/// The arguments of cov and corrcoef, checked.
class Variables {
 public:
  Variables(const Array& x_given, const std::optional<Array>& y_given,
            const std::optional<Scalar>& skip);

  using Visitor = FunctionRef<void(Span rows, const Observations& x, const Observations& y)>;
  /// One pass, in steps of about this many elements.
  void for_each_step(int64_t elements, Visitor visit) const;

  /// Of each column of x with each of y. There must be rows and columns.
  CrossMoments of_all_pairs() const;
  /// Of column i[k] of x with column j[k] of y, each centred on the rows of its own pair.
  CrossMoments of_pairs(const Array& i, const Array& j) const;

  bool has_missing() const { return x_presence_ || y_presence_; }

  const Array x;
  const Array y;
  const bool is_symmetric;
  /// Of the result.
  const Dims shape;
  const DType dtype;

 private:
  std::optional<Presence> x_presence_;
  std::optional<Presence> y_presence_;
};

}  // namespace lx::ops
