#include "backend/devices.h"
#include "grad/formulas.h"
#include "grad/rules.h"
#include "ops/support/axes.h"
#include "ops/support/slabs.h"

namespace lx::grad {

using namespace ops;

void rule(Step& step, const calls::Topk& call) {
  const auto placed = [x = ArrayMeta(call.x), indices = step.keep(call.indices),
                       axis = call.axis](const Array& g) {
    Array gradient = zeros_for(x);
    scatter_along_axis(gradient, *indices, g, axis);
    return gradient;
  };
  if (!call.skip) return step.wrt(call.x, placed);
  const Presence present(call.x.dtype(), *call.skip);
  step.wrt(call.x, [placed, present, values = step.keep(call.values)](const Array& g) {
    return placed(only_where(present(*values), g));
  });
}

/// The order is found again, a few lines at a time: kept, it would take 8 bytes for each element.
void rule(Step& step, const calls::Sort& call) {
  step.wrt(call.x,
           [x = step.keep(call.x), axis = call.axis, descending = call.descending](const Array& g) {
             Array gradient = allocate(x->shape(), x->dtype(), x->device());
             if (!axis) {
               scatter(gradient, argsort(*x, axis, descending, {}), g, axis);
               return gradient;
             }
             for_each_slab_of_lines(*x, {checked_axis(*axis, x->shape())}, [&](const Slab& slab) {
               scatter_along_axis(slab.of(gradient), argsort(slab.of(*x), axis, descending, {}),
                                  slab.of(g), axis);
             });
             return gradient;
           });
}

}  // namespace lx::grad
