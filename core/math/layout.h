// From positions along some axes to offsets in memory, and the order in which axes lie there.
#pragma once

#include <cstdint>

#include "array/views.h"
#include "runtime/partition.h"

namespace lx {

/// The distance in bytes to the next row, and to the next column.
struct Steps {
  int64_t row;
  int64_t column;
};

/// Some axes of an array, taken flat, with neighbours merged where their strides allow.
class Layout {
 public:
  Layout(const Array& x, const Dims& axes);

  /// In bytes.
  int64_t offset(int64_t position) const {
    int64_t bytes = 0;
    for (int64_t axis = extents_.size() - 1; axis > 0; --axis) {
      bytes += position % extents_[axis] * strides_[axis];
      position /= extents_[axis];
    }
    return bytes + position * strides_[0];
  }

  const Dims& extents() const { return extents_; }
  const Dims& strides() const { return strides_; }
  int64_t size() const { return extents_.product(); }
  /// Whether all positions are one step apart.
  bool is_even() const { return extents_.size() == 1; }
  int64_t step() const { return strides_.back(); }
  /// Some of the merged axes, from `first` to before `last`.
  Layout part(int64_t first, int64_t last) const;
  /// How many positions from this one on are one step apart.
  int64_t run_from(int64_t position) const {
    return extents_.back() - (is_even() ? position : position % extents_.back());
  }

  /// Calls `visit(Span)` for each evenly spaced part of `positions`.
  template <class Visitor>
  void for_each_run(Span positions, const Visitor& visit) const {
    for (int64_t first = positions.first; first < positions.end();) {
      const int64_t count = std::min(run_from(first), positions.end() - first);
      visit(Span{first, count});
      first += count;
    }
  }

  /// The same, but whole runs that are evenly spaced too come together, as
  /// `visit(first position, runs, run length, Steps)`. Short runs would be slow one by one.
  template <class Visitor>
  void for_each_stack(Span positions, const Visitor& visit) const {
    for (int64_t first = positions.first; first < positions.end();) {
      const int64_t left = positions.end() - first;
      const int64_t length = std::min(run_from(first), left);
      int64_t runs = 1;
      int64_t between_runs = 0;
      if (!is_even() && length == extents_.back()) {
        const int64_t axis = extents_.size() - 2;
        runs = std::min(left / length, extents_[axis] - first / length % extents_[axis]);
        between_runs = strides_[axis];
      }
      visit(first, runs, length, Steps{between_runs, step()});
      first += runs * length;
    }
  }

 private:
  Dims extents_;
  Dims strides_;
};

/// The axes below `below_axis`, without those of extent 1, whose strides mean nothing.
Dims slowest_first(const Array& x, int64_t below_axis);

/// The axis along which x is nearest to contiguous, or `otherwise` if that one does as well.
int64_t fastest_axis(const Array& x, int64_t otherwise);

/// The axes that tell lines apart, slowest first, by whether they move faster than a line does.
struct BatchAxes {
  Dims slower;
  Dims faster;
};

BatchAxes batch_axes(const Lines& lines);

}  // namespace lx
