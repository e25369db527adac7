// Tests of single values, and operations on truth values and on bits.
#include "ops/apply.h"
#include "ops/operands.h"
#include "ops/operators.h"

namespace lx::ops {
namespace {

Array float_test(MapOp op, const Array& x, const Out& out) {
  return apply<1>(op, {MapInput{x, x.dtype()}}, DType::boolean, out);
}

/// On bools, which may be any nonzero byte, `logical` takes the place of `op`.
Array bitwise(MapOp op, MapOp logical, const Operand& a, const Operand& b, const Out& out) {
  const DType dtype = promoted(a, b);
  if (is_float(dtype))
    fail(Status::invalid_argument, "a and b promote to ", dtype, ", not to an integer or bool");
  return apply_as(dtype == DType::boolean ? logical : op, a, b, dtype, out);
}

Array shift(MapOp op, const Operand& a, const Operand& b, const Out& out) {
  const DType dtype = promoted(a, b);
  if (!is_integer(dtype))
    fail(Status::invalid_argument, "a and b promote to ", dtype, ", not to an integer");
  return apply_as(op, a, b, dtype, out);
}

}  // namespace

// Only NaN differs from itself, so for integers `equal` is always true and `not_equal` never.
Array isnan(const Array& x, const Out& out) { return not_equal(x, x, out); }

Array isfinite(const Array& x, const Out& out) {
  return is_float(x.dtype()) ? float_test(MapOp::isfinite, x, out) : ops::equal(x, x, out);
}

Array isinf(const Array& x, const Out& out) {
  return is_float(x.dtype()) ? float_test(MapOp::isinf, x, out) : not_equal(x, x, out);
}

Array signbit(const Array& x, const Out& out) {
  return is_float(x.dtype()) ? float_test(MapOp::signbit, x, out) : less(x, Scalar(false), out);
}

Array logical_and(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::multiply, a, b, DType::boolean, out);
}

Array logical_or(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::add, a, b, DType::boolean, out);
}

Array logical_xor(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::not_equal, a, b, DType::boolean, out);
}

Array logical_not(const Array& x, const Out& out) { return ops::equal(x, Scalar(false), out); }

Array bitwise_and(const Operand& a, const Operand& b, const Out& out) {
  return bitwise(MapOp::bitwise_and, MapOp::multiply, a, b, out);
}

Array bitwise_or(const Operand& a, const Operand& b, const Out& out) {
  return bitwise(MapOp::bitwise_or, MapOp::add, a, b, out);
}

Array bitwise_xor(const Operand& a, const Operand& b, const Out& out) {
  return bitwise(MapOp::bitwise_xor, MapOp::not_equal, a, b, out);
}

Array bitwise_invert(const Array& x, const Out& out) {
  if (is_float(x.dtype()))
    fail(Status::invalid_argument, "x is ", x.dtype(), ", but must hold integers or bools");
  return bitwise_xor(x, Scalar::of_bits(~uint64_t{0}, x.dtype()), out);
}

Array bitwise_left_shift(const Operand& a, const Operand& b, const Out& out) {
  return shift(MapOp::left_shift, a, b, out);
}

Array bitwise_right_shift(const Operand& a, const Operand& b, const Out& out) {
  return shift(MapOp::right_shift, a, b, out);
}

}  // namespace lx::ops
