#include "grad/gradients.h"
#include "grad/rules.h"
#include "ops/support/axes.h"

namespace lx::grad {

using namespace ops;

void rule(Step& step, const calls::BroadcastTo& call) { step.wrt(call.x, &unchanged_gradient); }
void rule(Step& step, const calls::Copy& call) { step.wrt(call.x, &unchanged_gradient); }
void rule(Step& step, const calls::Astype& call) { step.wrt(call.x, &unchanged_gradient); }
void rule(Step& step, const calls::Evaluate& call) { step.wrt(call.x, &unchanged_gradient); }
void rule(Step& step, const calls::Lazy& call) { step.wrt(call.x, &unchanged_gradient); }

void rule(Step& step, const calls::ToDevice& call) {
  step.wrt(call.x,
           [home = call.x.device()](const Array& g) { return to_device(unrepeated(g), home); });
}

void rule(Step& step, const calls::Reshape& call) {
  step.wrt(call.x, [shape = call.x.shape(), order = call.order](const Array& g) {
    return reshape(g, shape, order, {});
  });
}

void rule(Step& step, const calls::Transpose& call) {
  const Dims axes = call.axes ? checked_axes(*call.axes, call.x.shape())
                              : axis_order(call.x.rank(), Order::column_major);
  step.wrt(call.x, [axes](const Array& g) { return unpermuted(g, axes); });
}

void rule(Step& step, const calls::Concat& call) {
  const int64_t axis = Axis(call.arrays.front(), call.axis).first();
  int64_t start = 0;
  for (const Array& x : call.arrays) {
    const int64_t stop = start + Axis(x, call.axis).length();
    step.wrt(x, [=, shape = x.shape()](const Array& g) {
      return reshape(sliced(g, axis, start, stop), shape, Order::row_major, {});
    });
    start = stop;
  }
}

}  // namespace lx::grad
