// Gradients that are a formula of elementwise operators. Its terms are deferred, and are
// in float32 for half precision, so however long it is, only its result takes memory.
#pragma once

#include <array>
#include <span>

#include "grad/gradients.h"
#include "grad/step.h"
#include "ops/support/terms.h"
#include "runtime/function_ref.h"

namespace lx::grad {

using ops::only_where;
using ops::Presence;
using ops::Term;
using ops::operator+;
using ops::operator-;
using ops::operator*;
using ops::operator/;

using Formula = FunctionRef<Array(std::span<const Array>)>;
Array evaluate_formula(const ArrayMeta& result, Formula formula, std::span<const Operand> operands);

/// `formula(operands...)`, summed over the axes along which `result` is broadcast to the operands.
/// The first operand is a float array, and the formula gets each as an array at least as precise.
/// A number is first stored as the dtype of `result`, as it was beside that input.
template <class Function, class... Operands>
Array evaluate(const ArrayMeta& result, const Function& formula, const Operands&... operands) {
  const auto on_terms = [&]<size_t... i>(std::span<const Array> terms, std::index_sequence<i...>) {
    return formula(terms[i]...);
  };
  return evaluate_formula(
      result,
      [&](std::span<const Array> terms) {
        return on_terms(terms, std::index_sequence_for<Operands...>());
      },
      std::array{Operand(operands)...});
}

/// The gradient of an input of an elementwise operator is `formula(g, needed...)`, where `needed`
/// are members of the call.
template <class Input, class Function, class... Needed>
void wrt_by_formula(Step& step, const Input& input, const Function& formula,
                    const Needed&... needed) {
  for_each_array(input, [&](const Array& x) {
    step.wrt(x, [formula, meta = ArrayMeta(x), ... kept = step.keep(needed)](const Array& g) {
      return evaluate(meta, formula, g, *kept...);
    });
  });
}

}  // namespace lx::grad
