#include "array/views.h"

#include "array/integers.h"

namespace lx {

Array permuted(const Array& x, const Dims& axes) {
  if (std::ranges::is_sorted(axes)) return x;
  return x.view(0, x.shape().pick(axes), x.strides().pick(axes));
}

Array unpermuted(const Array& x, const Dims& axes) {
  Dims inverse = axes;
  for (int64_t place = 0; place < axes.size(); ++place) inverse[axes[place]] = place;
  return permuted(x, inverse);
}

Array transposed(const Array& x) { return permuted(x, axis_order(x.rank(), Order::column_major)); }

Array sliced(const Array& x, int64_t axis, Progression positions) {
  Dims shape = x.shape();
  Dims strides = x.strides();
  shape[axis] = positions.count;
  if (positions.count > 1) strides[axis] *= positions.step;  // an unused step may be any size
  return x.view(positions.count > 0 ? positions.start * x.strides()[axis] : 0, shape, strides);
}

Array sliced(const Array& x, int64_t axis, int64_t start, int64_t stop) {
  return sliced(x, axis, {start, 1, stop - start});
}

Array picked(const Array& x, int64_t axis, int64_t position) {
  const auto without = [&](const Dims& dims) { return dims.first(axis) + dims.from(axis + 1); };
  return x.view(position * x.strides()[axis], without(x.shape()), without(x.strides()));
}

Array flipped(const Array& x, const Dims& axes) {
  Array result = x;
  for (const int64_t axis : axes) {
    result = sliced(result, axis, {x.shape()[axis] - 1, -1, x.shape()[axis]});
  }
  return result;
}

Dims broadcast_shapes(const Dims& a, const Dims& b) {
  Dims shape = a.size() >= b.size() ? a : b;
  const Dims& shorter = a.size() >= b.size() ? b : a;
  for (int64_t axis = 0; axis < shorter.size(); ++axis) {
    int64_t& extent = shape[axis + shape.size() - shorter.size()];
    if (extent == 1) {
      extent = shorter[axis];
    } else if (shorter[axis] != 1 && shorter[axis] != extent) {
      const int64_t from_end = axis - shorter.size();
      fail(Status::invalid_argument, "shapes ", a, " and ", b,
           " do not broadcast together: the extents ", a[a.size() + from_end], " and ",
           b[b.size() + from_end], " differ, and neither is 1");
    }
  }
  return shape;
}

Array broadcast(const Array& x, const Dims& shape, const char* name) {
  if (x.shape() == shape) return x;
  const int64_t added = shape.size() - x.rank();
  Dims strides = Dims::filled(shape.size(), 0);
  const auto refuse = [&](const auto&... cause) {
    fail(Status::invalid_argument, name, " has shape ", x.shape(), ", which does not broadcast to ",
         shape, ": ", cause...);
  };
  if (added < 0) refuse("it has more axes");
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    const int64_t extent = x.shape()[axis];
    if (extent == shape[added + axis]) {
      strides[added + axis] = x.strides()[axis];
    } else if (extent != 1) {
      refuse("an extent of ", extent, " cannot stretch to ", shape[added + axis]);
    }
  }
  return x.view(0, shape, strides);
}

Array unrepeated(const Array& x) {
  Dims shape = x.shape();
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (x.strides()[axis] == 0) shape[axis] = std::min<int64_t>(shape[axis], 1);
  }
  return shape == x.shape() ? x : x.view(0, shape, x.strides());
}

std::optional<Array> reshaped(const Array& x, const Dims& shape) {
  Dims strides = contiguous_strides(shape, axis_order(shape.size(), Order::row_major));
  if (x.size() == 0) return x.view(0, shape, strides);

  // From the last axis on, each new extent is cut from a run of evenly spaced elements, which
  // takes in further axes of x while they continue it.
  int64_t unused_axes = x.rank();
  int64_t run = 1;
  int64_t step = 1;
  for (int64_t axis = shape.size() - 1; axis >= 0; --axis) {
    while (run % shape[axis] != 0) {
      --unused_axes;
      const int64_t extent = x.shape()[unused_axes];
      const int64_t stride = x.strides()[unused_axes];
      if (run == 1) {
        step = stride;
      } else if (extent > 1 && stride != int128{step} * run) {
        return std::nullopt;
      }
      run *= extent;
    }
    strides[axis] = step;
    run /= shape[axis];
    if (run > 1) step *= shape[axis];
  }
  return x.view(0, shape, strides);
}

Lines Lines::along(const Array& x, const Dims& axes) {
  Dims others;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (!axes.contains(axis)) others.push_back(axis);
  }
  return {permuted(x, others + axes), axes.size()};
}

}  // namespace lx
