// The functions that compute in floating point, whatever they are given.
#include "ops/operators.h"
#include "ops/support/apply.h"
#include "ops/support/operands.h"

namespace lx::ops {
namespace {

Array of(MapOp op, const Array& x, const Out& out) {
  return apply_as(op, x, floating(x.dtype()), out);
}

Array of(MapOp op, const Operand& a, const Operand& b, const Out& out) {
  return apply_as(op, a, b, floating(promoted(a, b)), out);
}

}  // namespace

Array exp(const Array& x, const Out& out) { return of(MapOp::exp, x, out); }
Array expm1(const Array& x, const Out& out) { return of(MapOp::expm1, x, out); }
Array log(const Array& x, const Out& out) { return of(MapOp::log, x, out); }
Array log1p(const Array& x, const Out& out) { return of(MapOp::log1p, x, out); }
Array log2(const Array& x, const Out& out) { return of(MapOp::log2, x, out); }
Array log10(const Array& x, const Out& out) { return of(MapOp::log10, x, out); }
Array sqrt(const Array& x, const Out& out) { return of(MapOp::sqrt, x, out); }
Array sin(const Array& x, const Out& out) { return of(MapOp::sin, x, out); }
Array cos(const Array& x, const Out& out) { return of(MapOp::cos, x, out); }
Array tan(const Array& x, const Out& out) { return of(MapOp::tan, x, out); }
Array asin(const Array& x, const Out& out) { return of(MapOp::asin, x, out); }
Array acos(const Array& x, const Out& out) { return of(MapOp::acos, x, out); }
Array atan(const Array& x, const Out& out) { return of(MapOp::atan, x, out); }
Array sinh(const Array& x, const Out& out) { return of(MapOp::sinh, x, out); }
Array cosh(const Array& x, const Out& out) { return of(MapOp::cosh, x, out); }
Array tanh(const Array& x, const Out& out) { return of(MapOp::tanh, x, out); }
Array asinh(const Array& x, const Out& out) { return of(MapOp::asinh, x, out); }
Array acosh(const Array& x, const Out& out) { return of(MapOp::acosh, x, out); }
Array atanh(const Array& x, const Out& out) { return of(MapOp::atanh, x, out); }
Array sigmoid(const Array& x, const Out& out) { return of(MapOp::sigmoid, x, out); }
Array erf(const Array& x, const Out& out) { return of(MapOp::erf, x, out); }
Array lgamma(const Array& x, const Out& out) { return of(MapOp::lgamma, x, out); }
Array digamma(const Array& x, const Out& out) { return of(MapOp::digamma, x, out); }

Array atan2(const Operand& a, const Operand& b, const Out& out) {
  return of(MapOp::atan2, a, b, out);
}

Array hypot(const Operand& a, const Operand& b, const Out& out) {
  return of(MapOp::hypot, a, b, out);
}

Array logaddexp(const Operand& a, const Operand& b, const Out& out) {
  return of(MapOp::logaddexp, a, b, out);
}

}  // namespace lx::ops
