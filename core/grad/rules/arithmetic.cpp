#include "grad/formulas.h"
#include "grad/rules.h"

namespace lx::grad {

using namespace ops;

void rule(Step& step, const calls::Add& call) {
  step.wrt(call.a, &unchanged_gradient);
  step.wrt(call.b, &unchanged_gradient);
}

void rule(Step& step, const calls::Subtract& call) {
  step.wrt(call.a, &unchanged_gradient);
  for_each_array(call.b, [&](const Array& b) {
    step.wrt(b, [meta = ArrayMeta(b)](const Array& g) { return scaled(conformed(g, meta), -1); });
  });
}

void rule(Step& step, const calls::Multiply& call) {
  const auto times = [](const Array& g, const Array& other) { return g * other; };
  wrt_by_formula(step, call.a, times, call.b);
  wrt_by_formula(step, call.b, times, call.a);
}

void rule(Step& step, const calls::Divide& call) {
  wrt_by_formula(step, call.a, [](const Array& g, const Array& b) { return g / b; }, call.b);
  wrt_by_formula(
      step, call.b, [](const Array& g, const Array& a, const Array& b) { return -g * (a / b / b); },
      call.a, call.b);
}

void rule(Step& step, const calls::Where& call) {
  wrt_by_formula(
      step, call.a, [](const Array& g, const Array& holds) { return only_where(holds, g); },
      call.condition);
  wrt_by_formula(
      step, call.b,
      [](const Array& g, const Array& holds) { return where(holds, Term(0.0), g, {}); },
      call.condition);
}

}  // namespace lx::grad
