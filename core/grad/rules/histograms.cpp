// Each weight gets the gradient of its element's bin.
#include "backend/devices.h"
#include "grad/formulas.h"
#include "grad/rules.h"
#include "ops/support/edges.h"
#include "ops/support/slabs.h"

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
  const auto* given = std::get_if<Array>(&call.bins);
  const bool was_rounded = given && promotion_rounds(call.x.dtype(), given->dtype());
  step.wrt(
      *call.weights, [x = step.keep(call.x), kept = step.keep(was_rounded ? *given : call.edges),
                      was_rounded, weights = ArrayMeta(*call.weights)](const Array& g) {
        const std::optional<Array> edges = was_rounded ? exact_edges(*kept, x->dtype()) : *kept;
        if (!edges) return constant(0, weights);
        const int64_t bins = edges->size() - 1;
        // What is outside the edges finds a zero on either side.
        const Array by_place = zeros({bins + 2}, weights.dtype, Order::row_major, g.device(), {});
        assign(sliced(by_place, 0, 1, bins + 1), {}, sliced(g, 0, 0, bins));
        const Array gradient = allocate(x->shape(), weights.dtype, x->device(), x->axis_order());
        for_each_slab(*x, [&](const Slab& slab) {
          const Array elements = converted(slab.of(*x), edges->dtype());
          const Array places = searchsorted(*edges, elements, SearchSide::right, {}, {});
          subtract(places, equal(elements, picked(*edges, 0, bins), {}), places);
          take(by_place, places, 0, slab.of(gradient));
        });
        return gradient;
      });
}

}  // namespace lx::grad
