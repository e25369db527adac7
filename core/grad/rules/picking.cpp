// Repeated indices add up in float64.
#include "grad/gradients.h"
#include "grad/rules.h"

namespace lx::grad {

using namespace ops;

void rule(Step& step, const calls::TakeAlongAxis& call) {
  step.wrt(call.x, [x = Outline(call.x), indices = step.keep(call.indices),
                    axis = call.axis](const Array& g) {
    Array totals = zeros(x.shape, DType::float64, Order::row_major, x.device, {});
    scatter_add_along_axis(totals, *indices, g, axis);
    return totals;
  });
}

void rule(Step& step, const calls::IndexSelect& call) {
  step.wrt(call.x, [x = Outline(call.x), indices = step.keep(call.indices)](const Array& g) {
    Array totals = zeros(x.shape, DType::float64, Order::row_major, x.device, {});
    index_add(totals, *indices, g);
    return totals;
  });
}

}  // namespace lx::grad
