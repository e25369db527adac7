// Host scalars as arrays, and the other things that inputs need before a back end sees them.
#pragma once

#include <optional>

#include "backend/devices.h"
#include "ops/support/arguments.h"

namespace lx::ops {

/// The dtype of two operands together. A scalar takes an array's, unless it is of a later kind.
DType promoted(const Operand& a, const Operand& b);

/// An array as it is, or a scalar stored as `dtype` in an array of rank 0.
Array as_array(const Operand& operand, DType dtype, const char* name);

/// What is to be compared with elements of `dtype`. A number takes that dtype if it fits.
Array comparable_with(DType dtype, const Operand& values, const char* name);

/// Whether one is uint64 and the other signed, so that no dtype holds both exactly.
bool straddle_int64(DType a, DType b);

/// Without the leading axes of extent 1 that take it past `rank`, as an assignment allows.
Array trimmed_to_rank(Array values, int64_t rank);

/// `input`, or a copy of it if writing to `target` could change it.
Array apart_from(const Array& target, const Array& input);

/// What is to be written into `target`, as an array of `shape` that does not overlap it.
Array values_for(const Array& target, const Operand& values, const Dims& shape);

/// Whether an element of this dtype can be `skip`.
bool can_mark(const Scalar& skip, DType dtype);
Missing missing_in(DType dtype, const std::optional<Scalar>& skip);

/// first, first + 1, and so on, as int64.
Array counting(int64_t first, int64_t count, Device device);

}  // namespace lx::ops
