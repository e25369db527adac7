#pragma once

#include <optional>

#include "array/array.h"

namespace lx {

/// Memory that belongs to someone else.
struct ForeignElements {
  void* data;
  DType dtype;
  Dims shape;
  std::optional<Dims> strides = std::nullopt;  // row-major if not given
  Device device = {};
  bool read_only = false;
};

/// `storage` is whatever keeps the elements alive.
Array adopt(const ForeignElements& elements, std::shared_ptr<Storage> storage);

/// A row-major array over host memory that its caller keeps alive.
Array borrow(void* data, DType dtype, const Dims& shape);

}  // namespace lx
