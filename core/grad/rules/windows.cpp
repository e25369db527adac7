// These go along each line a stretch at a time, as matrices with a line to each row, and add up in
// float64.
#include "backend/devices.h"
#include "grad/formulas.h"
#include "grad/rules.h"
#include "grad/scans.h"
#include "ops/support/axes.h"
#include "ops/support/inspection.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"

namespace lx::grad {

using namespace ops;

namespace {

/// A rule has about this many temporaries for each stretch.
constexpr int64_t stretches_in_a_slab = 8;

Array as_rows(const Array& lines) {
  return reshape(lines, {-1, lines.shape().back()}, Order::row_major, {});
}

void assign_rows(const Array& lines, const Array& rows) {
  assign(lines, {}, reshape(rows, lines.shape(), Order::row_major, {}));
}

Array zero_totals(const Dims& shape, Device device) {
  return zeros(shape, DType::float64, Order::row_major, device, {});
}

/// With zeros at the two ends of the last axis.
Array zero_padded(const Array& x, int64_t before, int64_t after) {
  const Dims others = Dims::filled(x.rank() - 1, 0);
  return pad(x, others + Dims{before}, others + Dims{after}, PadMode::constant, Scalar(false), {});
}

Array window_sums(const Array& x, int64_t window) {
  return rolling(x, window, Statistic::sum, -1, {}, Scalar(false), DType::float64, {});
}

/// For each element, the sum of the values of the windows that have it.
Array summed_over_windows(const Array& values, int64_t window) {
  return window_sums(zero_padded(values, window - 1, window - 1), window);
}

/// Where in each window its extreme lies, or -1. With no `window`, they expand.
Array places_of_extremes(ReduceOp op, const Array& rows, const std::optional<Scalar>& skip,
                         std::optional<int64_t> window) {
  Array places = allocate({rows.shape()[0], rows.shape()[1] - window.value_or(1) + 1}, DType::int64,
                          rows.device());
  backend(rows).rolling({op}, {rows, 1}, missing_in(rows.dtype(), skip), window, {places, 1});
  return places;
}

/// Totals for `length` elements of each row, which get g at each of `places`, from `starts` on.
Array added_at(const Array& places, const Operand& starts, const Array& g, int64_t length) {
  Array totals = zero_totals({g.shape()[0], length}, g.device());
  const Array found = greater_equal(places, Scalar(false), {});
  scatter_add_along_axis(totals, add(maximum(places, Scalar(false), {}), starts, {}),
                         only_where(found, g), 1);
  return totals;
}

/// The options of a call of `rolling`.
struct Windows {
  int64_t window;
  Statistic op;
  std::optional<Scalar> skip;
  double correction;

  Array gradient(const Array& x, const Array& g) const {
    if (op == Statistic::min || op == Statistic::max) {
      const ReduceOp find = op == Statistic::min ? ReduceOp::argmin : ReduceOp::argmax;
      return added_at(places_of_extremes(find, x, skip, window),
                      counting(0, g.shape()[1], x.device()), g, x.shape()[1]);
    }
    const Array all = op == Statistic::var
                          ? of_variances(x, g)
                          : summed_over_windows(op == Statistic::sum ? g : shares(x, g, 0), window);
    return skip ? only_where(present(x), all) : all;
  }

  Array present(const Array& x) const {
    if (skip) return Presence(x.dtype(), *skip)(x);
    return ones(x.shape(), DType::boolean, Order::row_major, x.device(), {});
  }

  Array counts(const Array& x) const {
    return rolling(x, window, Statistic::count, 1, skip, Scalar(false), DType::float64, {});
  }

  /// g over the count less `fewer`, or 0 for a window whose result is NaN for want of elements.
  Array shares(const Array& x, const Array& g, double fewer) const {
    const Array divisors = counts(x) - fewer;
    return only_where(greater(divisors, Term(0.0), {}), g / divisors);
  }

  /// Each window gives its elements 2 g (x - mean) / divisor. The windows that start in one block
  /// of that length have an element in common, and distances from it lose no digits to a large
  /// mean.
  Array of_variances(const Array& x, const Array& g) const {
    const int64_t rows = x.shape()[0];
    const int64_t blocks = ceil_div(g.shape()[1], window);
    const int64_t reach = 2 * window - 1;
    const auto of_elements = [&](const Array& values) {
      const Array all = zero_padded(values, 0, (blocks + 1) * window - x.shape()[1]);
      const int64_t step = all.strides()[1];
      return all.view(0, {rows, blocks, reach}, {all.strides()[0], window * step, step});
    };
    const auto of_windows = [&](const Array& values) {
      return reshape(zero_padded(values, 0, blocks * window - g.shape()[1]), {rows, blocks, window},
                     Order::row_major, {});
    };
    const Array elements = of_elements(converted(x, DType::float64));
    const Array counted = of_elements(present(x));
    // If that element is missing or not finite, the nearest other serves.
    const Array remoteness =
        where(logical_and(counted, isfinite(elements, {}), {}),
              abs(counting(1 - window, reach, x.device()), {}), Scalar(window), {});
    const Array origins =
        take_along_axis(elements, argmin(remoteness, Dims{2}, true, {}, {}), 2, {});
    const Array distances = only_where(counted, elements - origins);
    const Array means =
        window_sums(distances, window) / maximum(of_windows(counts(x)), Term(1.0), {});
    const Array factors = of_windows(shares(x, g, correction) * 2);
    const Array parts = distances * summed_over_windows(factors, window) -
                        summed_over_windows(factors * means, window);

    const Array totals = zero_totals({rows, blocks + 1, window}, x.device());
    assign(sliced(totals, 1, 0, blocks), {}, sliced(parts, 2, 0, window));
    const Array later = sliced(sliced(totals, 1, 1, blocks + 1), 2, 0, window - 1);
    add(later, sliced(parts, 2, window, reach), later);
    return sliced(reshape(totals, {rows, -1}, Order::row_major, false), 1, 0, x.shape()[1]);
  }
};

/// The record holder of a line so far, and what it has collected.
struct RecordHolder {
  int64_t position;
  Array element;
  Array total;
};

/// The arrays have their lines along the last axis, in the order of the scan. A stretch that goes
/// on from another gets the record holder put before it.
void credit_record_holders(ReduceOp find, const Array& x, const std::optional<Scalar>& skip,
                           const Array& g, const Array& gradient) {
  const int64_t axis = x.rank() - 1;
  std::optional<RecordHolder> holder;
  const int64_t stretch = slab_elements(x.device()) / stretches_in_a_slab;
  for_each_flat_slab(x.shape(), stretch, [&](const Box& box) {
    const Array own = as_rows(box.of(x));
    const Array rows = holder ? concat({holder->element, own}, 1, {}) : own;
    const int64_t first = holder ? 1 : 0;
    const int64_t length = rows.shape()[1];
    const Array places = sliced(places_of_extremes(find, rows, skip, {}), 1, first, length);
    const Array totals = added_at(places, Scalar(false), as_rows(box.of(g)), length);
    if (holder) {
      const Array total = sliced(totals, 1, 0, 1);
      assign_rows((box.first(axis) + Box{{holder->position}, {1}}).of(gradient),
                  add(total, holder->total, total));
    }
    assign_rows(box.of(gradient), sliced(totals, 1, first, length));

    if (box.start[axis] + box.shape[axis] == x.shape()[axis]) return holder.reset();
    const int64_t last = std::max<int64_t>(integer_at(places, {0, box.shape[axis] - 1}), 0);
    holder = {holder && last == 0 ? holder->position : box.start[axis] + last - first,
              sliced(rows, 1, last, last + 1), sliced(totals, 1, last, last + 1)};
  });
}

template <class Call>
void to_the_record_holders(Step& step, const Call& call, ReduceOp find) {
  step.wrt(call.x, [find, x = step.keep(call.x), axis = call.axis, reverse = call.reverse,
                    skip = call.skip, initial = call.include_initial](const Array& g) {
    const Array elements = axis ? *x : ravel(*x, Order::row_major);
    const Axis along(elements, axis);
    const auto in_order = [&](const Array& array) {
      const Lines lines = along.lines_of(array);
      return (reverse ? lines.reversed() : lines).array;
    };
    const Array gradient = allocate(elements.shape(), x->dtype(), x->device());
    credit_record_holders(find, in_order(elements), skip,
                          in_order(initial ? without_initial(g, axis, reverse) : g),
                          in_order(gradient));
    return reshape(gradient, x->shape(), Order::row_major, false);
  });
}

}  // namespace

void rule(Step& step, const calls::Cummax& call) {
  to_the_record_holders(step, call, ReduceOp::argmax);
}

void rule(Step& step, const calls::Cummin& call) {
  to_the_record_holders(step, call, ReduceOp::argmin);
}

void rule(Step& step, const calls::Rolling& call) {
  if (call.op == Statistic::count) return;
  const Windows windows{call.window, call.op, call.skip, call.correction.real()};
  step.wrt(call.x, [windows, x = step.keep(call.x), axis = call.axis](const Array& g) {
    const Axis along(*x, axis);
    Array gradient = allocate(x->shape(), x->dtype(), x->device());
    const Array elements = along.lines_of(*x).array;
    const int64_t last = x->rank() - 1;
    const int64_t overlap = windows.window - 1;
    const int64_t stretch =
        std::max(slab_elements(x->device()) / stretches_in_a_slab, saturating_product(4, overlap));
    for_each_flat_slab(elements.shape(), stretch, [&](const Box& box) {
      // The windows that have one of the box's elements.
      const int64_t start = box.start[last];
      const int64_t first = std::max<int64_t>(start - overlap, 0);
      const int64_t count = std::min(start + box.shape[last], along.length() - overlap) - first;
      const auto part_of = [&](const Array& lines, int64_t length) {
        return as_rows((box.first(last) + Box{{first}, {length}}).of(lines));
      };
      const Array totals = windows.gradient(part_of(elements, count + overlap),
                                            part_of(along.lines_of(g).array, count));
      assign_rows(box.of(along.lines_of(gradient).array),
                  sliced(totals, 1, start - first, start - first + box.shape[last]));
    });
    return gradient;
  });
}

}  // namespace lx::grad
