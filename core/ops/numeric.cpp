// Signs, rounding, division with a remainder, powers and bounds.
#include <limits>

#include "ops/operators.h"
#include "ops/support/apply.h"
#include "ops/support/operands.h"

namespace lx::ops {
namespace {

/// For a function that leaves alone the dtypes that it has no kernel for.
Array applied_or_unchanged(MapOp op, const Array& x, const Out& out) {
  return traits(op).takes.contains(kind_of(x.dtype())) ? apply_as(op, x, x.dtype(), out)
                                                       : unchanged(x, out);
}

/// The lowest and the highest value, which for a float are infinite.
std::array<Scalar, 2> extremes(DType dtype) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (is_float(dtype)) return {Scalar(-infinity), Scalar(infinity)};
  const IntegerLimits limits = integer_limits(dtype);
  return {Scalar(static_cast<int64_t>(limits.lowest)),
          Scalar(static_cast<uint64_t>(limits.highest))};
}

/// A bound of `clip`. One that is missing, or past the extreme on its own side, is that extreme.
MapInput bound(const std::optional<Operand>& given, DType dtype, bool upper) {
  const char* name = upper ? "max" : "min";
  const Scalar extreme = extremes(dtype)[upper ? 1 : 0];
  if (!given) return seen_as(dtype, extreme, name);
  if (const auto* scalar = std::get_if<Scalar>(&*given)) {
    const bool far = upper ? scalar->real() >= extreme.real() : scalar->real() <= extreme.real();
    return seen_as(dtype, far && !scalar->fits(dtype) ? extreme : *scalar, name);
  }
  // Rounding keeps values in order, but wrapping does not.
  const auto& array = std::get<Array>(*given);
  if (!is_float(dtype) && promote(dtype, array.dtype()) != dtype) {
    fail(Status::invalid_argument, name, " has dtype ", array.dtype(), ", whose values the dtype ",
         dtype, " of x cannot all hold; convert one with astype");
  }
  return {array, dtype};
}

/// The finite value next to an infinity.
Scalar short_of(const Scalar& infinity, DType dtype) {
  return Scalar::of_bits(infinity.bits(dtype, "infinity") - 1, dtype);
}

}  // namespace

Array abs(const Array& x, const Out& out) { return applied_or_unchanged(MapOp::abs, x, out); }

Array negative(const Array& x, const Out& out) {
  return apply_as(MapOp::negative, x, x.dtype(), out);
}

Array positive(const Array& x, const Out& out) { return unchanged(x, out); }

Array sign(const Array& x, const Out& out) { return apply_as(MapOp::sign, x, x.dtype(), out); }

Array square(const Array& x, const Out& out) {
  return apply_as(MapOp::multiply, x, x, x.dtype(), out);
}

Array reciprocal(const Array& x, const Out& out) {
  return apply_as(MapOp::divide, Scalar(1.0), x, floating(x.dtype()), out);
}

Array ceil(const Array& x, const Out& out) { return applied_or_unchanged(MapOp::ceil, x, out); }
Array floor(const Array& x, const Out& out) { return applied_or_unchanged(MapOp::floor, x, out); }
Array round(const Array& x, const Out& out) { return applied_or_unchanged(MapOp::round, x, out); }
Array trunc(const Array& x, const Out& out) { return applied_or_unchanged(MapOp::trunc, x, out); }

Array floor_divide(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::floor_divide, a, b, promoted(a, b), out);
}

Array remainder(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::remainder, a, b, promoted(a, b), out);
}

Array pow(const Operand& a, const Operand& b, const Out& out) {
  const DType dtype = promoted(a, b);
  if (const auto* scalar = std::get_if<Scalar>(&b)) {
    const double exponent = scalar->real();
    const Scalar one(true);
    if (exponent == 0) return constant_over(as_array(a, dtype, "a"), one, dtype, out);
    if (exponent == 1) return apply_as(MapOp::multiply, a, one, dtype, out);
    if (exponent == 2) return apply_as(MapOp::multiply, a, a, dtype, out);
    if (exponent == -1 && is_float(dtype)) return apply_as(MapOp::divide, one, a, dtype, out);
  }
  return apply_as(MapOp::pow, a, b, dtype, out);
}

Array maximum(const Operand& a, const Operand& b, const Out& out) {
  const DType dtype = promoted(a, b);
  return apply_as(dtype == DType::boolean ? MapOp::add : MapOp::maximum, a, b, dtype, out);
}

Array minimum(const Operand& a, const Operand& b, const Out& out) {
  const DType dtype = promoted(a, b);
  return apply_as(dtype == DType::boolean ? MapOp::multiply : MapOp::minimum, a, b, dtype, out);
}

Array clip(const Array& x, const std::optional<Operand>& min, const std::optional<Operand>& max,
           const Out& out) {
  const DType dtype = x.dtype();
  return apply<3>(MapOp::clip,
                  {MapInput{x, dtype}, bound(min, dtype, false), bound(max, dtype, true)}, out);
}

Array relu(const Array& x, const Out& out) {
  return apply_as(MapOp::maximum, Scalar(0.0), x, x.dtype(), out);
}

Array copysign(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::copysign, a, b, floating(promoted(a, b)), out);
}

Array nextafter(const Operand& a, const Operand& b, const Out& out) {
  return apply_as(MapOp::nextafter, a, b, floating(promoted(a, b)), out);
}

Array nan_to_num(const Array& x, const Scalar& nan, const std::optional<Scalar>& posinf,
                 const std::optional<Scalar>& neginf, const Out& out) {
  const DType dtype = x.dtype();
  if (!is_float(dtype)) return unchanged(x, out);
  const auto [lowest, highest] = extremes(dtype);
  return apply<4>(MapOp::nan_to_num,
                  {MapInput{x, dtype}, seen_as(dtype, nan, "nan"),
                   seen_as(dtype, posinf.value_or(short_of(highest, dtype)), "posinf"),
                   seen_as(dtype, neginf.value_or(short_of(lowest, dtype)), "neginf")},
                  out);
}

}  // namespace lx::ops
