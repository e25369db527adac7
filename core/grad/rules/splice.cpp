#include "ops/splice.h"
#include "grad/gradients.h"
#include "grad/rules.h"
#include "ops/inspection.h"
#include "ops/operands.h"

namespace lx::grad {

using namespace ops;

namespace {

Array to_front(const Array& x, int64_t axis) { return moveaxis(x, {axis}, {0}); }

/// Where in the result each of `count` inserted values is.
Positions landings(const Positions& where, const Axis& along, int64_t count) {
  const auto run_from = [&](int64_t position) { return Range{position, position + count, 1}; };
  if (const auto* index = std::get_if<int64_t>(&where)) {
    return run_from(along.checked_position(Scalar(*index), "where", true));
  }
  if (const auto* range = std::get_if<Range>(&where)) {
    const Progression given = along.positions(*range);
    if (given.count < 2) return run_from(given.start);
    // Each value pushes those after it on by one.
    const int64_t step = given.step + (given.step > 0 ? 1 : -1);
    const int64_t start = given.start + (step > 0 ? 0 : count - 1);
    const int64_t stop = start + (count - 1) * step + (step > 0 ? 1 : -1);
    return Range{start, stop < 0 ? std::nullopt : std::optional(stop), step};
  }
  const auto& listed = std::get<Array>(where);
  const Array positions = checked_positions(
      listed.dtype() == DType::boolean ? nonzero(listed, {}) : listed, along, true);
  if (positions.size() == 1) return run_from(integer_at(positions, {0}));
  Array landed = copy(positions, Order::row_major, {});
  scatter_add(landed, argsort(positions, 0, false, {}), counting(0, count, landed.device()), 0,
              false);
  return landed;
}

}  // namespace

void rule(Step& step, const calls::Insert& call) {
  const Axis along(call.x, call.axis);
  const int64_t axis = along.first();
  const auto landed = [along, where = step.keep(call.where)](const Array& g) {
    return landings(*where, along, g.shape()[along.first()] - along.length());
  };
  step.wrt(call.x, [=, shape = call.x.shape()](const Array& g) {
    return reshape(delete_(g, landed(g), axis, {}), shape, Order::row_major, {});
  });

  const auto* listed = std::get_if<Array>(&call.where);
  const bool lone = listed ? listed->rank() == 0 : std::holds_alternative<int64_t>(call.where);
  step.wrt(call.values, [=](const Array& g) {
    const Positions places = landed(g);
    const auto* range = std::get_if<Range>(&places);
    const Array picks = range ? sliced(g, axis, Axis(g, axis).positions(*range))
                              : take(g, std::get<Array>(places), axis, {});
    return lone ? to_front(picks, axis) : picks;
  });
}

void rule(Step& step, const calls::Delete& call) {
  const Axis along(call.x, call.axis);
  step.wrt(call.x, [along, x = Outline(call.x), where = step.keep(call.where)](const Array& g) {
    const int64_t axis = along.first();
    if (const auto* mask = std::get_if<Array>(&*where); mask && mask->dtype() == DType::boolean) {
      const Array gradient =
          zeros(along.shape_with(mask->shape()), x.dtype, Order::row_major, x.device, {});
      mask_assign(to_front(gradient, axis), equal(*mask, Scalar(false), {}), to_front(g, axis));
      return reshape(gradient, x.shape, Order::row_major, false);
    }
    // Each removal pulls those after it back by one.
    SortedPositions gaps = plan_removal(*where, along);
    if (gaps.list) gaps.list = subtract(*gaps.list, counting(0, gaps.count(), x.device), {});
    gaps.progression.step -= 1;
    const Array zero = zeros({}, g.dtype(), Order::row_major, x.device, {});
    return reshape(inserted(g, gaps, zero, axis, {}), x.shape, Order::row_major, {});
  });
}

}  // namespace lx::grad
