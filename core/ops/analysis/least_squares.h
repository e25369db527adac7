#pragma once

#include <optional>

#include "ops/analysis/tall_qr.h"
#include "ops/support/row_blocks.h"
#include "ops/support/terms.h"

namespace lx::ops {

/// The arguments of lstsq, checked, and what one pass over them leaves to be solved.
class LeastSquares {
 public:
  LeastSquares(const Array& a, const Array& b, const std::optional<Scalar>& rtol,
               const std::optional<Scalar>& skip);

  /// One pass. A row that misses a value is zero on both sides.
  void for_each_step(FunctionRef<void(Span rows, const Array& a, const Array& b)> visit) const;

  const TallQr& factors() const { return factors_; }
  int64_t rank() const { return inverse_.rank; }
  /// Whether any b is met exactly, so that a residual is only rounding.
  bool interpolates() const { return rank() == a_.shape()[0]; }
  /// The shortest x that brings R x nearest to z, for each column of z.
  Array solve(const Array& z) const;

 private:
  /// `right` times `left` gives a best fit, and its part in the row space is the shortest one.
  struct PseudoInverse {
    int64_t rank;
    Array left;
    Array right;
    /// Orthonormal columns that span the rows of R, unless the product's columns already do.
    std::optional<Array> row_space;
  };

  TallQr factor() const;
  PseudoInverse invert(const std::optional<Scalar>& rtol) const;

  Array a_;
  Array b_;
  std::optional<Presence> a_presence_;
  std::optional<Presence> b_presence_;
  TallQr factors_;
  PseudoInverse inverse_;
};

}  // namespace lx::ops
