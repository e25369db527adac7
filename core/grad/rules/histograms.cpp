// Each weight gets the gradient of its element's bin.
#include "exec/devices.h"
#include "grad/formulas.h"
#include "grad/rules.h"
#include "ops/slabs.h"

namespace lx::grad {

using namespace ops;

void rule(Step& step, const calls::Bincount& call) {
  if (!call.weights) return;
  step.wrt(*call.weights, [x = step.keep(call.x), dtype = call.weights->dtype()](const Array& g) {
    return take(converted(g, dtype), converted(*x, ranked_as(x->dtype())), 0, {});
  });
}

void rule(Step& step, const calls::Histogram& call) {
  if (!call.weights) return;
  step.wrt(*call.weights, [x = step.keep(call.x), edges = step.keep(call.edges),
                           dtype = call.weights->dtype()](const Array& g) {
    // What is outside the edges finds a zero on either side.
    const Array by_place = zeros({g.size() + 2}, dtype, Order::row_major, g.device(), {});
    assign(sliced(by_place, 0, 1, g.size() + 1), {}, g);
    const Array gradient = allocate(x->shape(), dtype, x->device(), x->axis_order());
    for_each_slab(*x, [&](const Slab& slab) {
      const Array elements = converted(slab.of(*x), edges->dtype());
      const Array places = searchsorted(*edges, elements, SearchSide::right, {}, {});
      subtract(places, equal(elements, picked(*edges, 0, g.size()), {}), places);
      take(by_place, places, 0, slab.of(gradient));
    });
    return gradient;
  });
}

}  // namespace lx::grad
