#include "grad/formulas.h"
#include "grad/rules.h"
#include "ops/slabs.h"

namespace lx::grad {

using namespace ops;

void rule(Step& step, const calls::Cumsum& call) {
  const auto summed_back = [x = Outline(call.x), axis = call.axis,
                            reverse = call.reverse](const Array& g) {
    return reshape(cumsum(g, axis, x.dtype, !reverse, {}, {}), x.shape, Order::row_major, false);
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
