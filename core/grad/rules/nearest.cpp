#include "grad/formulas.h"
#include "grad/rules.h"
#include "ops/analysis/metrics.h"
#include "ops/support/operands.h"
#include "ops/support/row_blocks.h"

namespace lx::grad {

using namespace ops;

namespace {

/// Of the distance between each vector of a and of b, in that of a. It is 0 where they coincide.
Array distance_slopes(const Array& a, const Array& b, Metric metric) {
  const auto lengths = [](const Array& x) {
    return vector_norm(converted(x, DType::float64), Dims{-1}, true, Scalar(2.0), {}, {});
  };
  if (metric == Metric::inner_product) return converted(b, DType::float64);
  if (metric == Metric::cosine) {
    const Array own = unit_rows(a);
    const Array other = unit_rows(b);
    return (own * expand_dims(vecdot(own, other, -1, {}, {}), {-1}) - other) / lengths(a);
  }
  const Array offsets = difference(a, b, DType::float64);
  const Array distances = lengths(offsets);
  return only_where(greater(distances, Term(0.0), {}), offsets / distances);
}

}  // namespace

void rule(Step& step, const calls::Nearest& call) {
  const auto pullback = [queries = step.keep(call.queries), points = step.keep(call.points),
                         indices = step.keep(call.indices),
                         metric = call.metric](bool is_of_points, const Array& g) {
    const auto as_rows = [](const Array& x) { return x.rank() == 1 ? expand_dims(x, {0}) : x; };
    Array gradient = zeros_for(ArrayMeta(is_of_points ? *points : *queries));
    if (g.size() == 0) return gradient;
    const int64_t width = saturating_product(g.shape()[g.rank() - 1], points->shape()[1]);
    const Partition steps =
        row_steps(as_rows(g).shape()[0], saturating_product(4, width), g.device());
    make_pass(steps, width, [&](Span rows) {
      const Array found = rows_of(as_rows(*indices), rows);
      const Array asked = expand_dims(rows_of(as_rows(*queries), rows), {1});
      const Array met = take(*points, found, 0, {});
      const Array slopes =
          is_of_points ? distance_slopes(met, asked, metric) : distance_slopes(asked, met, metric);
      const Array terms = only_where(expand_dims(greater_equal(found, Term(0.0), {}), {2}),
                                     slopes * expand_dims(rows_of(as_rows(g), rows), {2}));
      if (is_of_points) return scatter_add(gradient, found, terms, 0, false);
      assign(rows_of(as_rows(gradient), rows), {}, sum(terms, Dims{1}, {}, false, {}, {}));
    });
    return gradient;
  };
  step.wrt(call.queries, [pullback](const Array& g) { return pullback(false, g); });
  step.wrt(call.points, [pullback](const Array& g) { return pullback(true, g); });
}

}  // namespace lx::grad
