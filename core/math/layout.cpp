#include "math/layout.h"

#include <cstdlib>

namespace lx {

Layout::Layout(const Array& x, const Dims& axes) {
  for (const int64_t axis : axes) {
    const int64_t extent = x.shape()[axis];
    const int64_t stride = x.strides()[axis] * x.item_bytes();
    if (extent == 1) continue;
    if (!extents_.empty() && strides_.back() == int128{stride} * extent) {
      extents_.back() *= extent;
      strides_.back() = stride;
    } else {
      extents_.push_back(extent);
      strides_.push_back(stride);
    }
  }
  if (extents_.empty()) {
    extents_.push_back(1);
    strides_.push_back(0);
  }
}

Layout Layout::part(int64_t first, int64_t last) const {
  Layout some = *this;
  some.extents_ = extents_.first(last).from(first);
  some.strides_ = strides_.first(last).from(first);
  return some;
}

Dims slowest_first(const Array& x, int64_t below_axis) {
  Dims axes;
  for (const int64_t axis : x.axis_order()) {
    if (axis < below_axis && x.shape()[axis] != 1) axes.push_back(axis);
  }
  return axes;
}

int64_t fastest_axis(const Array& x, int64_t otherwise) {
  int64_t fastest = otherwise;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    const int64_t stride = std::abs(x.strides()[axis]);
    if (x.shape()[axis] > 1 && stride != 0 && stride < std::abs(x.strides()[fastest])) {
      fastest = axis;
    }
  }
  return fastest;
}

BatchAxes batch_axes(const Lines& lines) {
  const Array& x = lines.array;
  const Dims batch = slowest_first(x, lines.batch_rank());
  const int64_t line_step = std::abs(Layout(x, lines.line_axes()).step());
  int64_t split = batch.size();
  for (; split > 0; --split) {
    const int64_t step = std::abs(x.strides()[batch[split - 1]]) * x.item_bytes();
    if (step == 0 || (line_step != 0 && step >= line_step)) break;
  }
  return {batch.first(split), batch.from(split)};
}

}  // namespace lx
