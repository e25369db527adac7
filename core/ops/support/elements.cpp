#include "ops/support/elements.h"

#include <vector>

#include "array/foreign.h"
#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

Array element(const Array& x, const Dims& index) {
  if (index.size() != x.rank()) {
    fail(Status::invalid_argument, "index is ", index, ", but shape ", x.shape(), " needs ",
         x.rank(), " positions");
  }
  int64_t offset = 0;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    offset += Axis(x, axis).checked_position(Scalar(index[axis]), "index") * x.strides()[axis];
  }
  return x.view(offset, {}, {});
}

/// Appends the views that make up flat positions [first, end) of x: at most two for each axis.
void cover(const Array& x, int64_t first, int64_t end, std::vector<Array>& boxes) {
  if (first == end) return;
  if (end - first == x.size()) return boxes.push_back(x);
  const int64_t row_size = x.size() / x.shape()[0];
  const int64_t top = first / row_size;
  const int64_t bottom = end / row_size;
  if (top == bottom) return cover(picked(x, 0, top), first % row_size, end % row_size, boxes);
  if (first % row_size > 0) cover(picked(x, 0, top), first % row_size, row_size, boxes);
  if (const int64_t whole = ceil_div(first, row_size); whole < bottom)
    boxes.push_back(sliced(x, 0, whole, bottom));
  if (end % row_size > 0) cover(picked(x, 0, bottom), 0, end % row_size, boxes);
}

std::vector<Array> flat_part(const Array& x, Order order, int64_t offset, int64_t count) {
  if (offset < 0 || count < 0 || count > x.size() - offset) {
    fail(Status::out_of_range, "offset is ", offset, " and count is ", count, ", but ",
         Axis(x, std::nullopt));
  }
  std::vector<Array> boxes;
  cover(order == Order::row_major ? x : transposed(x), offset, offset + count, boxes);
  return boxes;
}

}  // namespace

Scalar get(const Array& x, const Dims& index) {
  uint64_t bits = 0;
  copy_between(element(x, index), borrow(&bits, x.dtype(), {}));
  return Scalar::of_bits(bits, x.dtype());
}

void set(const Array& x, const Dims& index, const Scalar& value) {
  check_writable(x, "x");
  backend(x).copy(as_array(value, x.dtype(), "value"), element(x, index));
}

void read(const Array& x, Order order, int64_t offset, int64_t count, void* to) {
  const std::vector<Array> boxes = flat_part(x, order, offset, count);
  const WorkEstimate estimate(count);
  auto* next = static_cast<std::byte*>(to);
  const bool overlaps = x.may_overlap(borrow(to, x.dtype(), {count}));
  if (overlaps) return read(concat(boxes, std::nullopt, {}), order, 0, count, to);
  for (const Array& box : boxes) {
    copy_between(box, borrow(next, x.dtype(), box.shape()));
    next += box.bytes();
  }
}

void write(const Array& x, Order order, int64_t offset, int64_t count, const void* from) {
  check_writable(x, "x");
  const std::vector<Array> boxes = flat_part(x, order, offset, count);
  const Array values = apart_from(x, borrow(const_cast<void*>(from), x.dtype(), {count}));
  const WorkEstimate estimate(count);
  std::byte* next = values.data();
  for (const Array& box : boxes) {
    copy_between(borrow(next, x.dtype(), box.shape()), box);
    next += box.bytes();
  }
}

}  // namespace lx::ops
