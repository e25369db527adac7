#include "grad/gradients.h"
#include "grad/rules.h"

namespace lx::grad {

using namespace ops;

namespace {

using Gradients = std::span<const Array>;

void takes_its_shape_back(Step& step, const Array& x, Order order = Order::row_major) {
  step.wrt(x, [shape = x.shape(), order](const Array& g) { return reshape(g, shape, order, {}); });
}

}  // namespace

void rule(Step& step, const calls::ExpandDims& call) { takes_its_shape_back(step, call.x); }
void rule(Step& step, const calls::Squeeze& call) { takes_its_shape_back(step, call.x); }
void rule(Step& step, const calls::Ravel& call) { takes_its_shape_back(step, call.x, call.order); }

void rule(Step& step, const calls::Flip& call) {
  step.wrt(call.x, [axis = call.axis](const Array& g) { return flip(g, axis); });
}

void rule(Step& step, const calls::Moveaxis& call) {
  step.wrt(call.x, [now = call.destination, before = call.source](const Array& g) {
    return moveaxis(g, now, before);
  });
}

void rule(Step& step, const calls::MatrixTranspose& call) {
  step.wrt(call.x, [](const Array& g) { return matrix_transpose(g); });
}

void rule(Step& step, const calls::Unstack& call) {
  step.wrt(call.x, [axis = call.axis](Gradients parts) {
    return stack({parts.begin(), parts.end()}, axis, {});
  });
}

void rule(Step& step, const calls::Split& call) {
  step.wrt(call.x, [axis = call.axis](Gradients parts) {
    return concat({parts.begin(), parts.end()}, axis, {});
  });
}

void rule(Step& step, const calls::BroadcastArrays& call) {
  for (size_t i = 0; i < call.arrays.size(); ++i)
    step.wrt(call.arrays[i], [i](Gradients views) { return views[i]; });
}

void rule(Step& step, const calls::Meshgrid& call) {
  const bool swaps = call.indexing == GridIndexing::xy && call.arrays.size() > 1;
  for (int64_t i = 0; i < std::ssize(call.arrays); ++i) {
    // With the vector's own axis last, the backward pass sums over the others.
    step.wrt(call.arrays[i], [i, axis = swaps && i < 2 ? 1 - i : i](Gradients grids) {
      return moveaxis(grids[i], {axis}, {-1});
    });
  }
}

}  // namespace lx::grad
