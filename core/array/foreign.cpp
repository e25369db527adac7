#include "array/foreign.h"

namespace lx {

Array adopt(const ForeignElements& elements, std::shared_ptr<Storage> storage) {
  const Dims& shape = elements.shape;
  if (checked_bytes(shape, elements.dtype) > 0 && !elements.data) {
    fail(Status::invalid_argument, "data is null, but shape ", shape, " has elements");
  }
  const Dims row_major = contiguous_strides(shape, axis_order(shape.size(), Order::row_major));
  return {std::move(storage),
          static_cast<std::byte*>(elements.data),
          elements.dtype,
          shape,
          elements.strides.value_or(row_major),
          elements.read_only};
}

Array borrow(void* data, DType dtype, const Dims& shape) {
  return adopt({data, dtype, shape}, std::make_shared<Storage>(Device{}));
}

}  // namespace lx
