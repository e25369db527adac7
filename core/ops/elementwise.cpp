#include "ops/operators.h"
#include "ops/support/apply.h"
#include "ops/support/operands.h"

namespace lx::ops {
namespace {

/// A scalar that does not fit the other operand's dtype keeps a dtype of its own.
DType compared_dtype(const Operand& operand, const Operand& other) {
  const auto* scalar = std::get_if<Scalar>(&operand);
  if (!scalar) return std::get<Array>(operand).dtype();
  if (std::holds_alternative<Scalar>(other)) return scalar->dtype();
  const DType weak = promoted(operand, other);
  return scalar->fits(weak) ? weak : scalar->dtype();
}

std::array<MapInput, 2> compared(const Operand& a, const Operand& b) {
  DType a_as = compared_dtype(a, b);
  DType b_as = compared_dtype(b, a);
  if (straddle_int64(a_as, b_as)) {
    (a_as == DType::uint64 ? b_as : a_as) = DType::int64;
  } else {
    a_as = b_as = promote(a_as, b_as);
  }
  return {seen_as(a_as, a, "a"), seen_as(b_as, b, "b")};
}

std::array<MapInput, 2> swapped(const std::array<MapInput, 2>& inputs) {
  // So that a refusal names the shapes in the caller's order.
  broadcast_shapes(inputs[0].array.shape(), inputs[1].array.shape());
  return {inputs[1], inputs[0]};
}

}  // namespace

Array add(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::add, a, b, promoted(a, b), out);
}

Array subtract(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::subtract, a, b, promoted(a, b), out);
}

Array multiply(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::multiply, a, b, promoted(a, b), out);
}

Array divide(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::divide, a, b, floating(promoted(a, b)), out);
}

Array equal(const Operand& a, const Operand& b, const Out& out) {
  return apply(MapOp::equal, compared(a, b), out);
}

Array not_equal(const Operand& a, const Operand& b, const Out& out) {
  return apply(MapOp::not_equal, compared(a, b), out);
}

Array less(const Operand& a, const Operand& b, const Out& out) {
  return apply(MapOp::less, compared(a, b), out);
}

Array less_equal(const Operand& a, const Operand& b, const Out& out) {
  return apply(MapOp::less_equal, compared(a, b), out);
}

Array greater(const Operand& a, const Operand& b, const Out& out) {
  return apply(MapOp::less, swapped(compared(a, b)), out);
}

Array greater_equal(const Operand& a, const Operand& b, const Out& out) {
  return apply(MapOp::less_equal, swapped(compared(a, b)), out);
}

Array where(const Array& condition, const Operand& a, const Operand& b, const Out& out) {
  const DType dtype = promoted(a, b);
  return apply<3>(
      MapOp::where,
      {MapInput{condition, DType::boolean}, seen_as(dtype, a, "a"), seen_as(dtype, b, "b")}, out);
}

}  // namespace lx::ops
