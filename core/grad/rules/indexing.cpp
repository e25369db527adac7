#include "grad/gradients.h"
#include "grad/picks.h"
#include "grad/rules.h"

namespace lx::grad {

using namespace ops;

void rule(Step& step, const calls::Slice& call) {
  step.wrt(call.x, [x = ArrayMeta(call.x), index = call.index](const Array& g) {
    Array gradient = zeros_for(x);
    assign(gradient, index, g);
    return gradient;
  });
}

void rule(Step& step, const calls::Take& call) {
  step.wrt(call.x, [x = ArrayMeta(call.x), indices = step.keep(call.indices),
                    axis = call.axis](const Array& g) { return taken_back(g, x, *indices, axis); });
}

void rule(Step& step, const calls::MaskSelect& call) {
  step.wrt(call.x, [x = ArrayMeta(call.x), mask = step.keep(call.mask)](const Array& g) {
    Array gradient = zeros_for(x);
    mask_assign(gradient, *mask, g);
    return gradient;
  });
}

}  // namespace lx::grad
