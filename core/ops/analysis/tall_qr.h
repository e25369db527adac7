// The QR decomposition of a matrix of any height, whose rows come in blocks and are not kept
// (TSQR).
#pragma once

#include <optional>

#include "array/array.h"

namespace lx::ops {

/// Of a = QR, and of some columns b beside it. All are float64.
class TallQr {
 public:
  /// For a of this many columns, and b if it has any.
  TallQr(int64_t columns, int64_t responses, Device device);

  /// Fewer rows in a block would cost more to join than to factor.
  static int64_t least_rows(int64_t columns) { return saturating_product(4, columns); }

  void add(const Array& a, const std::optional<Array>& b = {});

  const Array& r() const { return top_.a; }
  /// Q' b.
  const Array& rotated() const { return top_.b; }
  /// For each column of b, the squared length of what lies outside the columns of Q.
  const Array& unexplained() const { return unexplained_; }

 private:
  struct Rows {
    Array a;
    Array b;
  };

  /// Each of some equal parts of the rows becomes a triangle.
  Rows factored(const Rows& rows, int64_t parts);

  Rows top_;
  Array unexplained_;
};

/// The R of a matrix that may be deferred.
Array tall_triangular_factor(const Array& x);

}  // namespace lx::ops
