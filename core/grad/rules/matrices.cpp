#include "grad/gradients.h"
#include "grad/rules.h"

namespace lx::grad {

using namespace ops;

namespace {

/// A function that puts values on the diagonal that a call names, with zeros around them.
template <class Call>
auto onto_diagonal(const Call& call) {
  return [x = ArrayMeta(call.x), offset = call.offset, axis1 = call.axis1,
          axis2 = call.axis2](const Array& values) {
    Array gradient = zeros_for(x);
    assign(diagonal(gradient, offset, axis1, axis2), {}, values);
    return gradient;
  };
}

}  // namespace

void rule(Step& step, const calls::Diagonal& call) { step.wrt(call.x, onto_diagonal(call)); }

void rule(Step& step, const calls::Trace& call) {
  step.wrt(call.x,
           [place = onto_diagonal(call)](const Array& g) { return place(expand_dims(g, {-1})); });
}

void rule(Step& step, const calls::Tril& call) {
  step.wrt(call.x, [k = call.k](const Array& g) { return tril(g, k, {}); });
}

void rule(Step& step, const calls::Triu& call) {
  step.wrt(call.x, [k = call.k](const Array& g) { return triu(g, k, {}); });
}

}  // namespace lx::grad
