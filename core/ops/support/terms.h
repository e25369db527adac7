// The elementwise operators as they are written in a formula.
#pragma once

#include "ops/support/arguments.h"

namespace lx::ops {

struct Term : Operand {
  Term(const Array& x) : Operand(x) {}
  Term(double number) : Operand(Scalar(number)) {}
};

Array operator+(const Term& a, const Term& b);
Array operator-(const Term& a, const Term& b);
Array operator*(const Term& a, const Term& b);
Array operator/(const Term& a, const Term& b);
Array operator-(const Array& x);
/// Unlike a product with a mask, this is 0 also where `value` is NaN or infinite.
Array only_where(const Array& condition, const Term& value);
Array finite_or_zero(const Array& x);

/// Tells which elements `skip` does not mark as missing, in an x of `dtype` or a slab of one.
class Presence {
 public:
  Presence(DType dtype, const Scalar& skip);
  Array operator()(const Array& x) const;

 private:
  Scalar missing_;
};

/// None if no element of x can be missing. `skip` need fit only one of x and its partner.
std::optional<Presence> presence_in(const Array& x, const Array& partner,
                                    const std::optional<Scalar>& skip);

/// a - b as a float dtype. It is taken before 64-bit integers are rounded.
Array difference(const Array& a, const Array& b, DType dtype);

}  // namespace lx::ops
