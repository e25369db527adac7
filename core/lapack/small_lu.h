// LU with partial pivoting, as LAPACK stores it, for matrices so small that its calls would take
// longer than their arithmetic.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "ops/linalg/lapack_plugin.h"

namespace lx::lapack {

inline bool is_small(Matrix a) { return std::max(a.rows, a.columns) <= 12; }

/// Pivots count from 1.
inline void small_lu(Matrix a, int64_t* pivots) {
  for (int64_t k = 0; k < a.diagonal_length(); ++k) {
    int64_t pivot = k;
    for (int64_t i = k + 1; i < a.rows; ++i) {
      if (std::abs(a(i, k)) > std::abs(a(pivot, k))) pivot = i;
    }
    pivots[k] = pivot + 1;
    if (a(pivot, k) == 0) continue;
    for (int64_t j = 0; j < a.columns; ++j) std::swap(a(k, j), a(pivot, j));
    for (int64_t i = k + 1; i < a.rows; ++i) {
      a(i, k) /= a(k, k);
      for (int64_t j = k + 1; j < a.columns; ++j) a(i, j) -= a(i, k) * a(k, j);
    }
  }
}

inline void small_substitute(Matrix b, Matrix factors, const int64_t* pivots) {
  for (int64_t j = 0; j < b.columns; ++j) {
    for (int64_t i = 0; i < b.rows; ++i) {
      std::swap(b(i, j), b(pivots[i] - 1, j));
      for (int64_t k = 0; k < i; ++k) b(i, j) -= factors(i, k) * b(k, j);
    }
  }
  for (int64_t i = b.rows - 1; i >= 0; --i) {
    for (int64_t j = 0; j < b.columns; ++j) {
      for (int64_t k = i + 1; k < b.rows; ++k) b(i, j) -= factors(i, k) * b(k, j);
      b(i, j) /= factors(i, i);
    }
  }
}

}  // namespace lx::lapack
