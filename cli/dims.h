// Arithmetic on shapes and lists of axes.
#pragma once

#include <longaxis.hpp>
#include <numeric>

namespace lx::cli {

inline int64_t product_of(const Dims& dims) {
  return std::reduce(dims.begin(), dims.end(), int64_t{1}, std::multiplies());
}

inline Dims first_axes(int64_t count) {
  Dims axes = std::vector<int64_t>(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

inline Dims picked(const Dims& dims, const Dims& axes) {
  Dims some;
  for (const int64_t axis : axes) some.push_back(dims[axis]);
  return some;
}

inline Dims followed_by(Dims dims, const Dims& more) {
  dims.insert(dims.end(), more.begin(), more.end());
  return dims;
}

/// The index of the element at a position in row-major order.
inline Dims index_at(int64_t position, const Dims& shape) {
  Dims index = shape;
  for (int64_t axis = std::ssize(shape) - 1; axis >= 0; --axis) {
    index[axis] = position % shape[axis];
    position /= shape[axis];
  }
  return index;
}

}  // namespace lx::cli
