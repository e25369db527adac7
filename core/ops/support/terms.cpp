#include "ops/support/terms.h"

#include <cmath>

#include "ops/operators.h"
#include "ops/support/apply.h"
#include "ops/support/operands.h"

namespace lx::ops {
namespace {

bool is_wide_integer(const Array& x) { return is_integer(x.dtype()) && x.item_bytes() == 8; }

/// What float64 holds of x exactly, and the rest.
std::pair<Array, Term> leading_and_trailing(const Array& x) {
  if (!is_wide_integer(x)) return {x, 0.0};
  const Array is_large = greater_equal(abs(astype(x, DType::float64, {}), {}), Term(0x1p53), {});
  const Array trailing =
      where(is_large, bitwise_and(x, Scalar(int64_t{0x7ff}), {}), Scalar(int64_t{0}), {});
  return {x - trailing, astype(trailing, DType::float64, {})};
}

}  // namespace

Array operator+(const Term& a, const Term& b) { return add(a, b, {}); }
Array operator-(const Term& a, const Term& b) { return subtract(a, b, {}); }
Array operator*(const Term& a, const Term& b) { return multiply(a, b, {}); }
Array operator/(const Term& a, const Term& b) { return divide(a, b, {}); }
Array operator-(const Array& x) { return x * -1; }

Array only_where(const Array& condition, const Term& value) {
  return where(condition, value, Term(0.0), {});
}

Array finite_or_zero(const Array& x) { return where(isfinite(x, {}), x, Scalar(false), {}); }

Presence::Presence(DType dtype, const Scalar& skip)
    : missing_(Scalar::of_bits(skip.bits(dtype, "skip"), dtype)) {}

Array Presence::operator()(const Array& x) const {
  return std::isnan(missing_.real()) ? equal(x, x, {}) : not_equal(x, missing_, {});
}

std::optional<Presence> presence_in(const Array& x, const Array& partner,
                                    const std::optional<Scalar>& skip) {
  if (!skip || (!can_mark(*skip, x.dtype()) && can_mark(*skip, partner.dtype()))) return {};
  if (!missing_in(x.dtype(), skip)) return {};
  return Presence(x.dtype(), *skip);
}

Array difference(const Array& a, const Array& b, DType dtype) {
  if (is_wide_integer(a) || is_wide_integer(b)) {
    const auto [a_leading, a_trailing] = leading_and_trailing(a);
    const auto [b_leading, b_trailing] = leading_and_trailing(b);
    const Array leading = apply_as(MapOp::subtract, a_leading, b_leading, DType::float64, {});
    return astype(leading + (a_trailing - b_trailing), dtype, {});
  }
  const DType exact = promote(promote(a.dtype(), dtype), b.dtype());
  const Array result = apply_as(MapOp::subtract, a, b, exact, {});
  return exact == dtype ? result : astype(result, dtype, {});
}

}  // namespace lx::ops
