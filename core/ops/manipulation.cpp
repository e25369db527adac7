#include "ops/operators.h"
#include "ops/support/apply.h"
#include "ops/support/axes.h"
#include "source/deferred.h"
#include "source/storing.h"

namespace lx::ops {
namespace {

/// `shape` with its -1, if it has one, worked out.
Dims fitted_shape(const Dims& shape, const Array& x) {
  Dims fitted = shape;
  int64_t* unknown = std::ranges::find(fitted, -1);
  if (unknown != fitted.end()) *unknown = 1;
  if (fitted.contains(-1)) fail(Status::invalid_argument, "shape ", shape, " has more than one -1");
  const int64_t known = checked_bytes(fitted, x.dtype()) / x.item_bytes();
  const auto refuse = [&](const auto&... cause) {
    fail(Status::invalid_argument, "shape is ", shape, ", but ", Axis(x, std::nullopt), cause...);
  };
  if (unknown == fitted.end()) {
    if (known != x.size()) refuse(", not ", known);
    return fitted;
  }
  if (known == 0)
    fail(Status::invalid_argument, "shape is ", shape,
         ", but -1 has no one value beside an extent of 0");
  if (x.size() % known != 0) refuse(", and ", known, " does not divide ", x.size());
  *unknown = x.size() / known;
  return fitted;
}

ResultSpec copy_of(const Array& x, DType dtype, const Dims& axis_order) {
  return {x.shape(), dtype, x.device(), axis_order, Contents::unspecified, dtype == x.dtype()};
}

}  // namespace

Array reshape(const Array& x, const Dims& shape, Order order, std::optional<bool> copy) {
  const Dims fitted = fitted_shape(shape, x);
  if (order == Order::column_major) {
    return transposed(reshape(transposed(x), fitted.reversed(), Order::row_major, copy));
  }
  if (const auto view = reshaped(x, fitted); view && copy != true) return *view;
  if (copy == false)
    fail(Status::invalid_argument, "copy is false, but the strides of x allow no such view");
  expect_reads(x);
  return reshape(ops::copy(x, Order::row_major, {}), fitted, order, false);
}

Array transpose(const Array& x, const std::optional<Dims>& axes) {
  if (!axes) return transposed(x);
  if (axes->size() != x.rank()) {
    fail(Status::invalid_argument, "axes is ", *axes, ", but must name each axis of shape ",
         x.shape());
  }
  return permuted(x, checked_axes(*axes, x.shape()));
}

Array broadcast_to(const Array& x, const Dims& shape) {
  checked_bytes(shape, x.dtype());
  return broadcast(x, shape, "x");
}

Array copy(const Array& x, Order order, const std::optional<Array>& out) {
  return copied_to(copy_of(x, x.dtype(), axis_order(x.rank(), order)), x, out);
}

Array astype(const Array& x, DType dtype, const std::optional<Array>& out) {
  return converted_to(copy_of(x, dtype, layout_like(std::array{&x})), x, out);
}

Array to_device(const Array& x, Device device) {
  if (device == x.device()) return x;
  if (reads_chunks(x)) return to_device(astype(x, x.dtype(), {}), device);
  if (x.device() == Device{}) x.storage().store();
  const Dims axes = x.axis_order();
  Array moved = allocate(x.shape(), x.dtype(), device, axes);
  if (x.size() > 0) copy_between(permuted(x, axes), permuted(moved, axes));
  return moved;
}

Array evaluate(const Array& x) {
  if (is_part_of_stored(x)) return astype(x, x.dtype(), {});
  if (x.is_deferred()) store_now(Deferred::of(x));
  return x;
}

Array lazy(const Array& x) { return x.promised_unchanged(); }

}  // namespace lx::ops
