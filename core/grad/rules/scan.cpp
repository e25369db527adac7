#include "grad/formulas.h"
#include "grad/rules.h"
#include "ops/axes.h"
#include "ops/slabs.h"

namespace lx::grad {

using namespace ops;

namespace {

/// The part of a scan's result that depends on its input.
Array without_initial(const Array& totals, std::optional<int64_t> axis, bool reverse) {
  const Axis along(totals, axis);
  return sliced(totals, along.first(), reverse ? 0 : 1, along.length() - (reverse ? 1 : 0));
}

}  // namespace

void rule(Step& step, const calls::Cumsum& call) {
  const auto summed_back = [x = Outline(call.x), axis = call.axis, reverse = call.reverse,
                            initial = call.include_initial](const Array& g) {
    const Array own = initial ? without_initial(g, axis, reverse) : g;
    return reshape(cumsum(own, axis, x.dtype, !reverse, {}, {}), x.shape, Order::row_major, false);
  };
  if (!call.skip) return step.wrt(call.x, summed_back);
  const Presence present(call.x.dtype(), *call.skip);
  step.wrt(call.x, [summed_back, present, x = step.keep(call.x)](const Array& g) {
    Array gradient = summed_back(g);
    for_each_slab(gradient, [&](const Slab& slab) {
      where(present(slab.of(*x)), slab.of(gradient), Term(0.0), slab.of(gradient));
    });
    return gradient;
  });
}

}  // namespace lx::grad
