#include "math/box.h"

namespace lx {

Array Box::of(const Array& x) const {
  Dims extents = x.shape();
  int64_t offset = 0;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (extents[axis] == 1) continue;
    extents[axis] = shape[axis];
    offset += start[axis] * x.strides()[axis];
  }
  return x.view(offset, extents, x.strides());
}

Lines Box::lines_of(const Lines& lines) const {
  return (*this + whole(lines.array.shape().from(lines.batch_rank()))).of(lines);
}

Dims Box::index_at(int64_t own_position) const {
  Dims index = unraveled(own_position, shape);
  for (int64_t axis = 0; axis < index.size(); ++axis) index[axis] += start[axis];
  return index;
}

void for_each_box(const Dims& shape, const Dims& box_shape, const Dims& axis_order,
                  FunctionRef<void(const Box&)> visit) {
  Box box = Box::whole(shape);
  for (bool is_last = false; !is_last;) {
    for (const int64_t axis : axis_order)
      box.shape[axis] = std::min(box_shape[axis], shape[axis] - box.start[axis]);
    visit(box);
    is_last = true;
    for (const int64_t axis : axis_order.reversed()) {
      box.start[axis] = (box.start[axis] + box.shape[axis]) % shape[axis];
      is_last = box.start[axis] == 0;
      if (!is_last) break;
    }
  }
}

Dims unraveled(int64_t position, const Dims& shape) {
  Dims index = shape;
  for (int64_t axis = shape.size() - 1; axis > 0; --axis) {
    index[axis] = position % shape[axis];
    position /= shape[axis];
  }
  if (!index.empty()) index[0] = position;
  return index;
}

int64_t raveled(const Dims& index, const Dims& shape) {
  int64_t position = 0;
  for (int64_t axis = 0; axis < shape.size(); ++axis)
    position = position * shape[axis] + index[axis];
  return position;
}

}  // namespace lx
