#include "ops/splice.h"
#include "grad/gradients.h"
#include "grad/rules.h"
#include "ops/support/operands.h"

namespace lx::grad {

using namespace ops;

namespace {

Array to_front(const Array& x, int64_t axis) { return moveaxis(x, {axis}, {0}); }

/// Where in the result each of `count` inserted values is. Each pushes those after it on by one.
Positions landings(const Gaps& gaps, int64_t count) {
  if (count == 0) return Range{0, 0, 1};
  if (const auto* gap = std::get_if<Gap>(&gaps))
    return Range{gap->position, gap->position + count, 1};
  if (const auto* given = std::get_if<Progression>(&gaps)) {
    const int64_t direction = given->step > 0 ? 1 : -1;
    const int64_t step = given->step + direction;
    const int64_t start = given->start + (direction > 0 ? 0 : count - 1);
    const int64_t stop = start + (count - 1) * step + direction;
    return Range{start, stop < 0 ? std::nullopt : std::optional(stop), step};
  }
  const auto& positions = std::get<Array>(gaps);
  Array landed = copy(positions, Order::row_major, {});
  scatter_add(landed, argsort(positions, 0, false, {}), counting(0, count, landed.device()), 0,
              false);
  return landed;
}

}  // namespace

void rule(Step& step, const calls::Insert& call) {
  const Axis along(call.x, call.axis);
  const int64_t axis = along.first();
  const int64_t count = call.result.shape()[axis] - along.length();
  const auto where = step.keep(call.where);
  step.wrt(call.x, [=, shape = call.x.shape()](const Array& g) {
    const Positions places = landings(checked_gaps(*where, along), count);
    return reshape(delete_(g, places, axis, {}), shape, Order::row_major, {});
  });
  step.wrt(call.values, [=](const Array& g) {
    const Gaps gaps = checked_gaps(*where, along);
    const Positions places = landings(gaps, count);
    const auto* range = std::get_if<Range>(&places);
    const Array picks = range ? sliced(g, axis, Axis(g, axis).positions(*range))
                              : take(g, std::get<Array>(places), axis, {});
    const auto* gap = std::get_if<Gap>(&gaps);
    return gap && gap->is_lone ? to_front(picks, axis) : picks;
  });
}

void rule(Step& step, const calls::Delete& call) {
  const Axis along(call.x, call.axis);
  step.wrt(call.x, [along, x = ArrayMeta(call.x), where = step.keep(call.where)](const Array& g) {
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
