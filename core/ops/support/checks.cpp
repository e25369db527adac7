#include "ops/support/checks.h"

namespace lx::ops {

void check_count(int64_t count, const char* name) {
  if (count < 0) fail(Status::invalid_argument, name, " is ", count, ", but must be 0 or more");
}

void check_counts(const Dims& counts, const char* name) {
  for (const int64_t count : counts) {
    if (count < 0)
      fail(Status::invalid_argument, name, " holds ", count, ", but must be 0 or more");
  }
}

int64_t checked_extent(int128 extent) {
  if (extent > INT64_MAX) fail(Status::overflow, "an axis would have more than 2^63 - 1 elements");
  return static_cast<int64_t>(extent);
}

void check_is_vector(const Array& x, const char* name) {
  if (x.rank() != 1)
    fail(Status::invalid_argument, name, " has shape ", x.shape(), ", but must be a vector");
}

void check_has_matrices(const Array& x) {
  if (x.rank() < 2)
    fail(Status::invalid_argument, "x has shape ", x.shape(), ", but needs 2 axes or more");
}

void check_shaped_like(const Array& x, const Array& other, const char* name) {
  if (other.shape() != x.shape()) {
    fail(Status::invalid_argument, name, " has shape ", other.shape(), ", but x has shape ",
         x.shape());
  }
}

void check_holds_integers(const Array& x, const char* name) {
  if (x.size() > 0 && !is_integer(x.dtype()))
    fail(Status::invalid_argument, name, " has dtype ", x.dtype(), ", but must hold integers");
}

}  // namespace lx::ops
