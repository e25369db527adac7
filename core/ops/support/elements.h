// Elements to and from the host's memory.
#pragma once

#include <cstdint>

#include "array/array.h"
#include "array/scalar.h"

namespace lx::ops {

Scalar get(const Array& x, const Dims& index);
void set(const Array& x, const Dims& index, const Scalar& value);

/// `count` elements of x's dtype, from flat position `offset` in `order`.
void read(const Array& x, Order order, int64_t offset, int64_t count, void* to);
void write(const Array& x, Order order, int64_t offset, int64_t count, const void* from);

}  // namespace lx::ops
