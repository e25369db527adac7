// Decompositions and solutions in the forms that other operators and gradient rules need.
#pragma once

#include "array/array.h"

namespace lx::ops {

/// The R alone of `qr`, of shape (..., min(m, n), n), in the same dtype. Q is never formed.
Array triangular_factor(const Array& x);

/// `svdvals`, in any float dtype.
Array singular_values(const Array& x, DType dtype);

/// The indices of a matrix's rows in the order of an LU factorization: independent ones first.
Array pivot_order(const Array& x);

/// `inv` and `solve`, but a singular matrix gives NaN instead of an error.
Array inverse_or_nan(const Array& x);
Array solution_or_nan(const Array& a, const Array& b);

/// The product of `exponent` copies of `base`, which is 1 or more, by repeated squaring.
template <class T, class Multiply>
T by_squaring(const T& base, uint64_t exponent, const Multiply& times) {
  if (exponent == 1) return base;
  const T square = [&] {
    const T root = by_squaring(base, exponent / 2, times);
    return times(root, root);
  }();
  return exponent % 2 == 0 ? square : times(square, base);
}

inline uint64_t magnitude_of(int64_t n) { return n < 0 ? -static_cast<uint64_t>(n) : n; }

}  // namespace lx::ops
