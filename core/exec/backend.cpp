#include "exec/backend.h"

namespace lx {

const Backend& backend(Device device) {
  if (device != Device{}) {
    fail(Status::device_error, "device is ", device, ", but this build has only ", Device{});
  }
  return cpu::backend();
}

Array allocate(const Dims& shape, DType dtype, Device device, const Dims& axis_order,
               Contents contents) {
  auto [storage, data] = backend(device).allocate(checked_bytes(shape, dtype), contents);
  return {std::move(storage), data, dtype, shape, contiguous_strides(shape, axis_order)};
}

Array allocate(const Dims& shape, DType dtype, Device device) {
  return allocate(shape, dtype, device, axis_order(shape.size(), Order::row_major));
}

}  // namespace lx
