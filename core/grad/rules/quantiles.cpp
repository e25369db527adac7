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
  const Array low = pick(blends ? QuantileMethod::lower : asked.method);
  const Array high = blends ? pick(QuantileMethod::higher) : low;

  ArrayMeta per_quantile(low);
  per_quantile.dtype = DType::float64;
  const Array present = Reduced{x, asked.axis, asked.skip}.count();
  const Array places =
      reshape(fractions, Dims{-1} + Dims::filled(x.rank(), 1), Order::row_major, {}) *
      (present - 1);
  const Term high_part = asked.method == QuantileMethod::linear ? Term(places - floor(places, {}))
                                                                : Term(blends ? 0.5 : 0.0);

  const Array whole = only_where(greater(present, Scalar(0.0), {}), g);
  const auto shared = [&](const Array& part, const Array& value) {
    const auto ties = [](const Array& a, const Array& b) { return equal(a, b, {}); };
    return converted(part / evaluate(per_quantile, ties, x, value), unhalved(x.dtype()));
  };
  const Array of_high = whole * high_part;
  const Array low_share = shared(whole - of_high, low);
  const Array high_share = blends ? shared(of_high, high) : of_high;

  // Slabs keep the sum over the quantiles from needing all of x in float64.
  const Array gradient = allocate(x.shape(), x.dtype(), x.device(), x.axis_order());
  for_each_slab(x, [&](const Slab& slab) {
    const Slab stack = slab.extended(fractions.shape());
    const auto formula = [](const Array& values, const Array& lows, const Array& to_low,
                            const Array& highs, const Array& to_high) {
      return only_where(equal(values, lows, {}), to_low) +
             only_where(equal(values, highs, {}), to_high);
    };
    assign(slab.of(gradient), {},
           evaluate(ArrayMeta(slab.of(x)), formula, slab.of(x), stack.of(low), stack.of(low_share),
                    stack.of(high), stack.of(high_share)));
  });
  return gradient;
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
