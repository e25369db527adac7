// Tests of single values, and operations on truth values and on bits.
#include "ops/operators.h"
#include "ops/support/apply.h"
#include "ops/support/operands.h"

namespace lx::ops {
namespace {

/// On bools, which may be any nonzero byte, `logical` takes the place of `op`.
Array bitwise(MapOp op, MapOp logical, const Operand& a, const Operand& b, const Out& out) {
  const DType dtype = promoted(a, b);
  return apply_as(dtype == DType::boolean ? logical : op, a, b, dtype, out);
}

Array always(bool answer, const Array& x, const Out& out) {
  return constant_over(x, Scalar(answer), DType::boolean, out);
}

}  // namespace

Array isnan(const Array& x, const Out& out) {
  return is_float(x.dtype()) ? not_equal(x, x, out) : always(false, x, out);
}

Array isfinite(const Array& x, const Out& out) {
  return is_float(x.dtype()) ? apply_as(MapOp::isfinite, x, x.dtype(), out) : always(true, x, out);
}

Array isinf(const Array& x, const Out& out) {
  return is_float(x.dtype()) ? apply_as(MapOp::isinf, x, x.dtype(), out) : always(false, x, out);
}

Array signbit(const Array& x, const Out& out) {
  return is_float(x.dtype()) ? apply_as(MapOp::signbit, x, x.dtype(), out)
                             : less(x, Scalar(false), out);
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
  return bitwise_xor(x, Scalar::of_bits(~uint64_t{0}, x.dtype()), out);
}

Array bitwise_left_shift(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::left_shift, a, b, promoted(a, b), out);
}

Array bitwise_right_shift(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::right_shift, a, b, promoted(a, b), out);
}

}  // namespace lx::ops
