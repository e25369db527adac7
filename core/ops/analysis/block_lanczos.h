// The leading eigenvectors of a positive semidefinite matrix that is known only by its products.
#pragma once

#include "array/array.h"
#include "array/scalar.h"
#include "runtime/function_ref.h"

namespace lx::ops {

struct EigenProblem {
  int64_t order;
  int64_t wanted;
  Device device;
  /// Of a float64 matrix with a vector in each row. It gives the same.
  FunctionRef<Array(const Array&)> multiply;
  /// Of the dtype that the products are made in.
  double epsilon;
  /// With eigenvalues t, falling, vector i is done when its residual is below
  /// tolerance * sqrt(t[i] * t[wanted - 1]), or is lost in the rounding of a product.
  double tolerance;
  int64_t max_iterations;
  Scalar seed;
};

/// How many vectors are multiplied at a time.
int64_t lanczos_block(int64_t wanted);
/// Below this order there is no room to iterate.
inline int64_t least_lanczos_order(int64_t wanted) { return 4 * lanczos_block(wanted); }

/// As orthonormal float64 rows. It fails if they have not converged after `max_iterations`
/// products.
Array leading_eigenvectors(const EigenProblem& problem);

}  // namespace lx::ops
