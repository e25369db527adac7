// What the rules of reductions share: they work on whole lines, a slab of them at a time.
#pragma once

#include <optional>
#include <utility>

#include "grad/formulas.h"
#include "ops/support/slabs.h"

namespace lx::grad {

/// A reduction's result, with the axes that it took away back at extent 1.
Array unreduced(const Array& result, const Dims& shape, const std::optional<Dims>& axis);

/// The gradient of a reduction of x, from that of a slab of whole lines. Where lines are short,
/// what a rule works out for each would otherwise take more memory than x.
Array by_lines(const Array& x, const std::optional<Dims>& axis,
               FunctionRef<Array(const ops::Slab&)> gradient_of);

/// The shape and dtype of a float64 total for each line, in which the reduced axes have extent 1.
ArrayMeta totals_of(const Array& x, const std::optional<Dims>& axis);

/// Some lines of a reduction's input. A formula takes their elements and then some arrays with one
/// value for each line, and counts as 0 where an element is missing.
struct Reduced {
  Array x;
  std::optional<Dims> axis;
  std::optional<Scalar> skip;

  Array each(const auto& formula, const auto&... of_lines) const {
    return over_present(ArrayMeta(x), formula, of_lines...);
  }

  Array total(const auto& formula, const auto&... of_lines) const {
    return over_present(totals_of(x, axis), formula, of_lines...);
  }

  /// Of the elements that are present, as float64. If none can be missing, one count serves all.
  Array count() const;

 private:
  Array over_present(const ArrayMeta& result, const auto& formula, const auto&... of_lines) const {
    if (!skip) return evaluate(result, formula, x, of_lines...);
    const Presence present(x.dtype(), *skip);
    const auto masked = [&](const Array& values, const auto&... parts) {
      return only_where(present(values), formula(values, parts...));
    };
    return evaluate(result, masked, x, of_lines...);
  }
};

/// The gradient is `of_lines(input, g, needed...)`, where all but the first have a value for each
/// line.
template <class Call, class Function, class... Needed>
void wrt_reduced(Step& step, const Call& call, const Function& of_lines, const Needed&... needed) {
  step.wrt(call.x, [of_lines, x = step.keep(call.x), axis = call.axis, skip = call.skip,
                    ... kept = step.keep(needed)](const Array& g) {
    return by_lines(*x, axis, [&](const ops::Slab& slab) {
      const auto per_line = [&](const Array& result) {
        return slab.of(unreduced(result, x->shape(), axis));
      };
      return of_lines(Reduced{slab.of(*x), axis, skip}, per_line(g), per_line(*kept)...);
    });
  });
}

}  // namespace lx::grad
