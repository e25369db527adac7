// Single facts about an array's elements, brought to the host to check or size what follows. Each
// waits for the device, and its pass over the array does not count as progress.
#pragma once

#include <cstdint>

#include "array/array.h"
#include "array/scalar.h"

namespace lx::ops {

/// For an array that has elements. Either is NaN if an element is.
Scalar lowest_of(const Array& x);
Scalar highest_of(const Array& x);

Scalar total_of(const Array& x, DType dtype);
int64_t nonzeros_in(const Array& x);
bool is_all_nonzero(const Array& x);

/// For an array of signed integers.
int64_t integer_at(const Array& x, const Dims& index = {});

}  // namespace lx::ops
