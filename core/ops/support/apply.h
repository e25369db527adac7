// What the elementwise operators share: broadcasting, the result's layout, the rules for `out`, and
// whether the result is deferred.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "backend/backend.h"
#include "math/map_op.h"
#include "ops/support/arguments.h"
#include "ops/support/output.h"

namespace lx::ops {

using Out = std::optional<Array>;

/// The dtype in which a function of real numbers takes an operand.
constexpr DType floating(DType dtype) { return is_float(dtype) ? dtype : DType::float64; }

MapInput seen_as(DType dtype, const Operand& operand, const char* name);

/// Broadcasts the inputs in place.
Array broadcast_and_map(MapOp op, std::span<MapInput> inputs, const Out& out);

template <size_t count>
Array apply(MapOp op, std::array<MapInput, count> inputs, const Out& out) {
  return broadcast_and_map(op, inputs, out);
}

/// With the operands all seen in one dtype.
Array apply_as(MapOp op, const Array& x, DType dtype, const Out& out);
Array apply_as(MapOp op, const Operand& a, const Operand& b, DType dtype, const Out& out);

/// The elements of x as a result of its shape. That of the first may be deferred.
Array converted_to(const ResultSpec& spec, const Array& x, const Out& out);
Array copied_to(const ResultSpec& spec, const Array& x, const Out& out);

/// The result of a function that has one value for every element of x.
Array constant_over(const Array& x, const Scalar& value, DType dtype, const Out& out);

/// The result of a function that leaves the values of this dtype as they are.
Array unchanged(const Array& x, const Out& out);

}  // namespace lx::ops
