#include "backend/devices.h"
#include "grad/gradients.h"
#include "grad/picks.h"
#include "grad/rules.h"
#include "ops/picking.h"
#include "ops/support/axes.h"
#include "ops/support/drawn_positions.h"

namespace lx::grad {

using namespace ops;

namespace {

/// Draws the positions again, a slab at a time, so the tape need not keep them.
Array drawn_back(const Array& g, const ArrayMeta& x, std::optional<int64_t> axis,
                 const DrawnPositions& drawn) {
  if (drawn.replace && g.size() > 0 && are_few(g, x)) {
    const Array all = allocate(drawn.shape, DType::int64, x.device);
    drawn.for_each_part(
        [&](const Slab& slab, const Array& positions) { assign(slab.of(all), {}, positions); });
    return taken_back(g, x, all, axis);
  }
  const DType summed_in = drawn.replace ? DType::float64 : x.dtype;
  const Array totals = zeros(x.shape, summed_in, Order::row_major, x.device, {});
  const Axis along(totals, axis);
  const std::optional<int64_t> last = axis ? std::optional<int64_t>(-1) : std::nullopt;
  if (g.size() > 0) {
    drawn.for_each_part([&](const Slab& slab, const Array& positions) {
      scatter_add(along.lines_of(totals).array, positions, part_of(along.lines_of(g), slab).array,
                  last, false);
    });
  }
  return converted(totals, x.dtype);
}

}  // namespace

void rule(Step& step, const calls::Shuffle& call) {
  const int64_t length = Axis(call.x, call.axis).length();
  const DrawnPositions drawn{length, {length}, false, {}, call.x.device(), latest_sample_stream()};
  step.wrt(call.x, [x = ArrayMeta(call.x), axis = call.axis, drawn](const Array& g) {
    return drawn_back(g, x, axis, drawn);
  });
}

void rule(Step& step, const calls::Choice& call) {
  const int64_t length = Axis(call.x, call.axis).length();
  const DrawnPositions unweighted{length, call.shape,      call.replace,
                                  {},     call.x.device(), latest_sample_stream()};
  step.wrt(call.x, [x = ArrayMeta(call.x), axis = call.axis, unweighted,
                    weights = step.keep(call.weights)](const Array& g) {
    DrawnPositions drawn = unweighted;
    drawn.weights = *weights;
    return drawn_back(g, x, axis, drawn);
  });
}

}  // namespace lx::grad
