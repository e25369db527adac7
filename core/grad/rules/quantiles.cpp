// A quantile's gradient goes to the one or two values that it is made of. Elements that tie for one
// of those share its part equally.
#include "backend/devices.h"
#include "grad/reduced.h"
#include "grad/rules.h"
#include "ops/support/axes.h"
#include "ops/support/slabs.h"

namespace lx::grad {

using namespace ops;

namespace {

struct QuantileOptions {
  std::optional<Dims> axis;
  QuantileMethod method;
  std::optional<Scalar> skip;
};

/// Values that quantiles are made of, along a first axis, and the gradient that is due to each.
struct Dues {
  Array values;
  Array gradients;
};

/// Compares each element with every value.
Array shared_by_comparing(const Array& x, const Dues& low, const std::optional<Dues>& blended) {
  const auto share = [&](const Dues& dues) {
    ArrayMeta per_quantile(dues.values);
    per_quantile.dtype = DType::float64;
    const auto ties = [](const Array& a, const Array& b) { return equal(a, b, {}); };
    return converted(dues.gradients / evaluate(per_quantile, ties, x, dues.values),
                     unhalved(x.dtype()));
  };
  const Array low_share = share(low);
  const Array high = blended ? blended->values : low.values;
  const Array high_share = blended ? share(*blended) : zeros_for(ArrayMeta(low_share));

  // Slabs keep the sum over the quantiles from needing all of x in float64.
  const Array gradient = allocate(x.shape(), x.dtype(), x.device(), x.axis_order());
  for_each_slab(x, [&](const Slab& slab) {
    const Slab stack = slab.extended(high.shape().first(1));
    const auto formula = [](const Array& values, const Array& lows, const Array& to_low,
                            const Array& highs, const Array& to_high) {
      return only_where(equal(values, lows, {}), to_low) +
             only_where(equal(values, highs, {}), to_high);
    };
    assign(slab.of(gradient), {},
           evaluate(ArrayMeta(slab.of(x)), formula, slab.of(x), stack.of(low.values),
                    stack.of(low_share), stack.of(high), stack.of(high_share)));
  });
  return gradient;
}

/// For each element of a matrix, the first place in that row of `table` that is not below it, or
/// else the last.
Array places_in(const Array& table, const Array& elements) {
  Array places = allocate(elements.shape(), DType::int64, elements.device());
  backend(table).search({sliced(table, 1, 0, table.shape()[1] - 1), 1}, {elements, 1}, false,
                        {places, 1});
  return places;
}

/// Looks each element up among the sorted values of its line: once to count the ties, and once to
/// take its share.
Array shared_by_searching(const Array& x, const Dims& axes, const Dues& dues) {
  const auto by_line = [](const Array& stack) {
    return permuted(reshape(stack, {stack.shape()[0], -1}, Order::row_major, {}), {1, 0});
  };
  const Array values = by_line(dues.values);
  const Array table = sort(values, 1, false, {});
  const Array shares = zeros(table.shape(), DType::float64, Order::row_major, x.device(), {});
  scatter_add_along_axis(shares, places_in(table, values), by_line(dues.gradients), 1);

  const Lines lines = Lines::along(x, axes);
  const auto for_each_lookup = [&](const auto& visit) {
    for_each_flat_slab(lines.array.shape(), slab_elements(x.device()) / 8, [&](const Slab& slab) {
      const int64_t first = slab.first / lines.length();
      const int64_t count = slab.shape.first(lines.batch_rank()).product();
      const auto rows = [&](const Array& all) { return sliced(all, 0, first, first + count); };
      const Array elements = reshape(slab.of(lines.array), {count, -1}, Order::row_major, {});
      const Array places = places_in(rows(table), elements);
      visit(slab, rows, places, equal(take_along_axis(rows(table), places, 1, {}), elements, {}));
    });
  };
  const Array ties = zeros_for(ArrayMeta(shares));
  for_each_lookup([&](const Slab&, const auto& rows, const Array& places, const Array& found) {
    scatter_add_along_axis(rows(ties), places, found, 1);
  });
  divide(shares, ties, shares);

  Array gradient = allocate(x.shape(), x.dtype(), x.device(), x.axis_order());
  const Array targets = Lines::along(gradient, axes).array;
  for_each_lookup([&](const Slab& slab, const auto& rows, const Array& places, const Array& found) {
    const Array own = only_where(found, take_along_axis(rows(shares), places, 1, {}));
    assign(slab.of(targets), {}, reshape(own, slab.shape, Order::row_major, {}));
  });
  return gradient;
}

Array of_lines(const Array& x, const Operand& q, const QuantileOptions& asked, const Array& g) {
  const auto* given = std::get_if<Array>(&q);
  const Array fractions =
      given ? reshape(*given, {given->size()}, Order::row_major, {})
            : full({1}, std::get<Scalar>(q), DType::float64, Order::row_major, x.device(), {});
  const bool blends =
      asked.method == QuantileMethod::linear || asked.method == QuantileMethod::midpoint;
  const auto pick = [&](QuantileMethod method) {
    return quantile(x, fractions, asked.axis, method, true, asked.skip, {});
  };
  const Array present = Reduced{x, asked.axis, asked.skip}.count();
  const Array places =
      reshape(fractions, Dims{-1} + Dims::filled(x.rank(), 1), Order::row_major, {}) *
      (present - 1);
  const Term high_part = asked.method == QuantileMethod::linear ? Term(places - floor(places, {}))
                                                                : Term(blends ? 0.5 : 0.0);

  const Array whole = only_where(greater(present, Scalar(0.0), {}), g);
  const Array of_high = whole * high_part;
  const Dues low{pick(blends ? QuantileMethod::lower : asked.method), whole - of_high};
  std::optional<Dues> high;
  if (blends) high = {pick(QuantileMethod::higher), of_high};

  constexpr int64_t few_quantiles = 4;
  if (fractions.size() <= few_quantiles) return shared_by_comparing(x, low, high);
  return shared_by_searching(x, reduced_axes(asked.axis, x.shape()),
                             high ? Dues{concat({low.values, high->values}, 0, {}),
                                         concat({low.gradients, high->gradients}, 0, {})}
                                  : low);
}

Array pull_back(const Array& x, const Operand& q, const QuantileOptions& asked, const Array& g) {
  if (x.size() == 0 || g.size() == 0) return zeros_for(ArrayMeta(x));
  const Dims lines = collapsed_shape(asked.axis, x.shape());
  const Array rows = reshape(g, Dims{-1} + lines, Order::row_major, {});
  return by_lines(x, asked.axis, [&](const Slab& slab) {
    return of_lines(slab.of(x), q, asked, slab.extended(rows.shape().first(1)).of(rows));
  });
}

}  // namespace

void rule(Step& step, const calls::Median& call) {
  step.wrt(call.x, [x = step.keep(call.x),
                    asked = QuantileOptions{call.axis, QuantileMethod::midpoint, call.skip}](
                       const Array& g) { return pull_back(*x, Scalar(0.5), asked, g); });
}

void rule(Step& step, const calls::Quantile& call) {
  step.wrt(call.x, [x = step.keep(call.x), q = step.keep(call.q),
                    asked = QuantileOptions{call.axis, call.method, call.skip}](const Array& g) {
    return pull_back(*x, *q, asked, g);
  });
}

}  // namespace lx::grad
