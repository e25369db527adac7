// A rule keeps x where the result y has lost what the slope depends on, as tanh has near 1.
#include <numbers>

#include "grad/formulas.h"
#include "grad/rules.h"

namespace lx::grad {

using namespace ops;

namespace {

using In = const Array&;

/// 1 - x^2, without the cancellation near 1.
Array one_minus_square(In x) { return (1 - x) * (1 + x); }

/// For a function whose slope in b is its slope in a with the two swapped.
template <class Call, class Formula>
void wrt_symmetric(Step& step, const Call& call, const Formula& formula) {
  wrt_by_formula(step, call.a, formula, call.a, call.b);
  wrt_by_formula(step, call.b, formula, call.b, call.a);
}

/// a / (a^2 + b^2), without overflow.
Array over_squared_length(In a, In b) {
  const Array length = hypot(a, b, {});
  return a / length / length;
}

}  // namespace

void rule(Step& step, const calls::Exp& call) {
  wrt_by_formula(step, call.x, [](In g, In y) { return g * y; }, call.result);
}

void rule(Step& step, const calls::Expm1& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g * exp(x, {}); }, call.x);
}

void rule(Step& step, const calls::Log& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g / x; }, call.x);
}

void rule(Step& step, const calls::Log1P& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g / (1 + x); }, call.x);
}

void rule(Step& step, const calls::Log2& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g / x * std::numbers::log2e; }, call.x);
}

void rule(Step& step, const calls::Log10& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g / x * std::numbers::log10e; }, call.x);
}

void rule(Step& step, const calls::Sqrt& call) {
  wrt_by_formula(step, call.x, [](In g, In y) { return g / (2 * y); }, call.result);
}

void rule(Step& step, const calls::Sin& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g * cos(x, {}); }, call.x);
}

void rule(Step& step, const calls::Cos& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return -g * sin(x, {}); }, call.x);
}

void rule(Step& step, const calls::Tan& call) {
  wrt_by_formula(step, call.x, [](In g, In y) { return g * (1 + y * y); }, call.result);
}

void rule(Step& step, const calls::Asin& call) {
  wrt_by_formula(
      step, call.x, [](In g, In x) { return g / sqrt(one_minus_square(x), {}); }, call.x);
}

void rule(Step& step, const calls::Acos& call) {
  wrt_by_formula(
      step, call.x, [](In g, In x) { return -g / sqrt(one_minus_square(x), {}); }, call.x);
}

void rule(Step& step, const calls::Atan& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g / (1 + x * x); }, call.x);
}

void rule(Step& step, const calls::Sinh& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g * cosh(x, {}); }, call.x);
}

void rule(Step& step, const calls::Cosh& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g * sinh(x, {}); }, call.x);
}

void rule(Step& step, const calls::Tanh& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g / square(cosh(x, {}), {}); }, call.x);
}

void rule(Step& step, const calls::Asinh& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g / hypot(x, Term(1), {}); }, call.x);
}

void rule(Step& step, const calls::Acosh& call) {
  wrt_by_formula(
      step, call.x, [](In g, In x) { return g / sqrt(x - 1, {}) / sqrt(x + 1, {}); }, call.x);
}

void rule(Step& step, const calls::Atanh& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g / one_minus_square(x); }, call.x);
}

void rule(Step& step, const calls::Sigmoid& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g / (2 + 2 * cosh(x, {})); }, call.x);
}

void rule(Step& step, const calls::Erf& call) {
  wrt_by_formula(
      step, call.x, [](In g, In x) { return g * exp(-x * x, {}) * (2 * std::numbers::inv_sqrtpi); },
      call.x);
}

void rule(Step& step, const calls::Lgamma& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g * digamma(x, {}); }, call.x);
}

void rule(Step& step, const calls::Atan2& call) {
  wrt_by_formula(
      step, call.a, [](In g, In a, In b) { return g * over_squared_length(b, a); }, call.a, call.b);
  wrt_by_formula(
      step, call.b, [](In g, In a, In b) { return -g * over_squared_length(a, b); }, call.a,
      call.b);
}

void rule(Step& step, const calls::Hypot& call) {
  wrt_symmetric(step, call, [](In g, In own, In other) {
    return only_where(own, g * (own / hypot(own, other, {})));  // 0 at the origin too
  });
}

void rule(Step& step, const calls::Logaddexp& call) {
  wrt_symmetric(step, call, [](In g, In own, In other) {
    // Equal infinities have no difference, and share the gradient.
    return g * sigmoid(only_where(not_equal(own, other, {}), own - other), {});
  });
}

}  // namespace lx::grad
