// Each element's gradient is a formula of itself, and of values that are looked up by its group.
#include <algorithm>

#include "backend/devices.h"
#include "grad/formulas.h"
#include "grad/rules.h"
#include "ops/support/axes.h"
#include "ops/support/inspection.h"
#include "ops/support/operands.h"
#include "ops/support/slabs.h"
#include "runtime/partition.h"

namespace lx::grad {

using namespace ops;

namespace {

/// The input of a reduction by key or by segment. A formula takes its elements and then some arrays
/// with the shape of the result, and counts as 0 where an element is missing.
struct Grouped {
  Array x;
  int64_t axis;
  std::optional<Scalar> skip;
  FunctionRef<Array(Span positions)> keys_of;
  FunctionRef<Array(Statistic)> statistic;

  void each(const Array& gradient, const auto& formula, const auto&... of_groups) const {
    const auto write = [&](const Slab& slab, const Array& /*keys*/, const Array& values) {
      assign(slab.of(gradient), {}, values);
    };
    for_each_part(x.dtype(), write, formula, of_groups...);
  }

  /// Over each group, as float64.
  Array total(const auto& formula, const Array& of_groups) const {
    Array totals = zeros(of_groups.shape(), DType::float64, Order::row_major, x.device(), {});
    const auto add_up = [&](const Slab& slab, const Array& keys, const Array& values) {
      scatter_add(lines_in(slab, totals), keys, values, axis, false);
    };
    for_each_part(DType::float64, add_up, formula, of_groups);
    return totals;
  }

 private:
  /// All the groups of a slab's lines.
  Array lines_in(Box slab, const Array& of_groups) const {
    slab.start[axis] = 0;
    slab.shape[axis] = of_groups.shape()[axis];
    return slab.of(of_groups);
  }

  void for_each_part(DType dtype, const auto& use, const auto& formula,
                     const auto&... of_groups) const {
    const auto masked = [&](const Array& elements, const auto&... parts) {
      const Array values = formula(elements, parts...);
      return skip ? only_where(Presence(x.dtype(), *skip)(elements), values) : values;
    };
    for_each_slab(x, [&](const Slab& slab) {
      const Array keys = keys_of({slab.start[axis], slab.shape[axis]});
      ArrayMeta meta(slab.of(x));
      meta.dtype = dtype;
      use(slab, keys,
          evaluate(meta, masked, slab.of(x), take(lines_in(slab, of_groups), keys, axis, {})...));
    });
  }
};

/// That of a variance is 2 g (x - mean) / divisor, or 0 where there is no divisor.
void write_variance_gradient(const Grouped& input, double correction, const Array& g,
                             const Array& gradient) {
  const auto distance = [](const Array& x, const Array& mean) { return x - mean; };
  const Array counts = converted(input.statistic(Statistic::count), DType::float64);
  const Array means = converted(input.statistic(Statistic::mean), DType::float64);
  const Array divisors = counts - correction;
  // The distances add up to what the rounding of the mean has lost.
  input.each(
      gradient,
      [&](const Array& x, const Array& mean, const Array& lost, const Array& factor) {
        return (distance(x, mean) - lost) * factor;
      },
      means, input.total(distance, means) / counts,
      only_where(greater(divisors, Term(0.0), {}), g / divisors * 2));
}

void write_group_gradient(const Grouped& input, Statistic op, double correction, const Array& g,
                          const Array& gradient) {
  const auto shared = [](const Array& /*x*/, const Array& share) { return share; };
  if (op == Statistic::sum) return input.each(gradient, shared, g);
  if (op == Statistic::mean)
    return input.each(gradient, shared, g / input.statistic(Statistic::count));
  if (op == Statistic::var) return write_variance_gradient(input, correction, g, gradient);

  // The elements that attain a min or a max share its gradient equally.
  const auto attains = [](const Array& x, const Array& extreme) {
    return logical_or(equal(x, extreme, {}), not_equal(x, x, {}), {});
  };
  const Array extremes = input.statistic(op);
  const Array ties = input.total(
      [&](const Array& x, const Array& extreme) { return only_where(attains(x, extreme), 1); },
      extremes);
  input.each(
      gradient,
      [&](const Array& x, const Array& extreme, const Array& share) {
        return only_where(attains(x, extreme), share);
      },
      extremes, g / ties);
}

}  // namespace

void rule(Step& step, const calls::ReduceBy& call) {
  if (call.op == Statistic::count) return;
  step.wrt(call.x, [x = step.keep(call.x), keys = step.keep(call.keys), op = call.op,
                    axis = checked_axis(call.axis, call.x.shape()), skip = call.skip,
                    correction = call.correction](const Array& g) {
    const auto keys_of = [&](Span positions) {
      return astype(sliced(*keys, 0, positions.first, positions.end()), DType::int64, {});
    };
    const auto statistic = [&](Statistic wanted) {
      return reduce_by(*x, *keys, wanted, g.shape()[axis], axis, skip, correction, {});
    };
    Array gradient = allocate(x->shape(), x->dtype(), x->device(), x->axis_order());
    write_group_gradient({*x, axis, skip, keys_of, statistic}, op, correction.real(), g, gradient);
    return gradient;
  });
}

void rule(Step& step, const calls::ReduceSegments& call) {
  if (call.op == Statistic::count) return;
  step.wrt(call.x, [x = step.keep(call.x), offsets = step.keep(call.offsets), op = call.op,
                    axis = checked_axis(call.axis, call.x.shape()), skip = call.skip,
                    correction = call.correction](const Array& g) {
    // Each slab searches them, so they must be in memory.
    const Array bounds = offsets->is_deferred() ? astype(*offsets, DType::int64, {})
                                                : converted(*offsets, DType::int64);
    const int64_t length = x->shape()[axis];
    // Another process may have changed mapped offsets since they were checked.
    const int64_t first = std::clamp<int64_t>(integer_at(bounds, {0}), 0, length);
    const int64_t end = std::clamp(integer_at(bounds, {-1}), first, length);
    const Array ends = sliced(bounds, 0, 1, bounds.size());
    const auto keys_of = [&](Span positions) {
      const Array places = counting(first + positions.first, positions.count, x->device());
      return searchsorted(ends, places, SearchSide::right, {}, {});
    };
    const auto statistic = [&](Statistic wanted) {
      return reduce_segments(*x, bounds, wanted, axis, skip, correction, {});
    };
    Array gradient = zeros_for(ArrayMeta(*x));
    write_group_gradient({sliced(*x, axis, first, end), axis, skip, keys_of, statistic}, op,
                         correction.real(), g, sliced(gradient, axis, first, end));
    return gradient;
  });
}

}  // namespace lx::grad
