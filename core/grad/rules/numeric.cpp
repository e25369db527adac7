#include <limits>

#include "grad/formulas.h"
#include "grad/rules.h"
#include "ops/support/operands.h"

namespace lx::grad {

using namespace ops;

namespace {

using In = const Array&;

Array of_square(In g, In x) { return g * (2 * x); }

/// The gradient goes to the operand that was picked: a where `prefers(a, b)`, or where it is NaN.
template <class Call, class Comparison>
void wrt_picked(Step& step, const Call& call, Comparison prefers) {
  const auto picks_a = [prefers](In a, In b) {
    return logical_or(prefers(a, b, std::nullopt), isnan(a, {}), {});
  };
  wrt_by_formula(
      step, call.a, [picks_a](In g, In a, In b) { return only_where(picks_a(a, b), g); }, call.a,
      call.b);
  wrt_by_formula(
      step, call.b, [picks_a](In g, In a, In b) { return where(picks_a(a, b), Term(0.0), g, {}); },
      call.a, call.b);
}

}  // namespace

// Step functions are flat wherever they have a slope.
void rule(Step& /*step*/, const calls::Sign& /*call*/) {}
void rule(Step& /*step*/, const calls::Ceil& /*call*/) {}
void rule(Step& /*step*/, const calls::Floor& /*call*/) {}
void rule(Step& /*step*/, const calls::Round& /*call*/) {}
void rule(Step& /*step*/, const calls::Trunc& /*call*/) {}
void rule(Step& /*step*/, const calls::FloorDivide& /*call*/) {}

void rule(Step& step, const calls::Positive& call) { step.wrt(call.x, &unchanged_gradient); }
void rule(Step& step, const calls::Nextafter& call) { step.wrt(call.a, &unchanged_gradient); }

void rule(Step& step, const calls::Negative& call) {
  step.wrt(call.x, [](In g) { return scaled(g, -1); });
}

void rule(Step& step, const calls::Abs& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return g * sign(x, {}); }, call.x);
}

void rule(Step& step, const calls::Square& call) {
  wrt_by_formula(step, call.x, &of_square, call.x);
}

void rule(Step& step, const calls::Reciprocal& call) {
  wrt_by_formula(step, call.x, [](In g, In y) { return -g * y * y; }, call.result);
}

void rule(Step& step, const calls::Relu& call) {
  wrt_by_formula(step, call.x, [](In g, In y) { return only_where(y, g); }, call.result);
}

void rule(Step& step, const calls::NanToNum& call) {
  wrt_by_formula(step, call.x, [](In g, In x) { return only_where(isfinite(x, {}), g); }, call.x);
}

void rule(Step& step, const calls::Copysign& call) {
  wrt_by_formula(
      step, call.a, [](In g, In a, In b) { return g * sign(a, {}) * copysign(Term(1), b, {}); },
      call.a, call.b);
}

void rule(Step& step, const calls::Remainder& call) {
  step.wrt(call.a, &unchanged_gradient);
  wrt_by_formula(
      step, call.b, [](In g, In a, In b) { return -g * floor_divide(a, b, {}); }, call.a, call.b);
}

void rule(Step& step, const calls::Pow& call) {
  if (const auto* exponent = std::get_if<Scalar>(&call.b); exponent && exponent->real() == 2)
    return wrt_by_formula(step, call.a, &of_square, call.a);
  // a^0 is flat in a, and 0^b in b, though the formulas give NaN there.
  const auto in_base = [](In g, In a, In b) { return only_where(b, g * b * pow(a, b - 1, {})); };
  const auto in_exponent = [](In g, In a, In b) {
    return only_where(a, g * pow(a, b, {}) * log(a, {}));
  };
  wrt_by_formula(step, call.a, in_base, call.a, call.b);
  wrt_by_formula(step, call.b, in_exponent, call.a, call.b);
}

void rule(Step& step, const calls::Maximum& call) { wrt_picked(step, call, greater_equal); }
void rule(Step& step, const calls::Minimum& call) { wrt_picked(step, call, less_equal); }

void rule(Step& step, const calls::Clip& call) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const DType dtype = call.x.dtype();
  if (!is_float(dtype)) return;
  // The bounds are compared as clip saw them: rounded to the dtype of x.
  const Array min = as_array(call.min.value_or(Scalar(-infinity)), dtype, "min");
  const Array max = as_array(call.max.value_or(Scalar(infinity)), dtype, "max");
  const auto wrt_where = [&](const auto& input, auto is_picked) {
    const auto formula = [is_picked, dtype](In g, In x, In low, In high) {
      return only_where(is_picked(x, converted(low, dtype), converted(high, dtype)), g);
    };
    wrt_by_formula(step, input, formula, call.x, min, max);
  };
  wrt_where(call.x, [](In x, In low, In high) {
    return logical_and(less_equal(low, x, {}), less_equal(x, high, {}), {});
  });
  wrt_where(call.min, [](In x, In low, In high) {
    return logical_and(less(x, low, {}), less_equal(low, high, {}), {});
  });
  wrt_where(call.max, [](In x, In low, In high) { return less(high, maximum(x, low, {}), {}); });
}

}  // namespace lx::grad
