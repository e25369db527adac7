#include <cmath>

#include "ops/analysis/cross_moments.h"
#include "ops/operators.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

using OfMoments = FunctionRef<Array(const CrossMoments&)>;

/// The rows that two columns share may lie far from the centre of either, or be constant. Those
/// pairs are taken again, about centres of their own.
void redo_cancelled_pairs(const Variables& variables, const CrossMoments& moments,
                          OfMoments statistic, const Array& values) {
  const auto is_doubtful = [&](const Margin& side, int64_t other_axis) {
    const Array is_off_centre = logical_or(side.means, side.squares, {});
    const Array varies =
        any(where(greater(moments.counts, Term(0.0), {}), is_off_centre, Scalar(false), {}),
            Dims{other_axis}, true, {}, {});
    return logical_and(side.has_cancelled(moments.counts), varies, {});
  };
  const Array pairs =
      nonzero(logical_and(logical_or(is_doubtful(moments.x, 1), is_doubtful(moments.y, 0), {}),
                          greater(moments.counts, Term(1.0), {}), {}),
              {});
  const Preparation unforeseen;
  for (const Span some : Partition(pairs.shape()[1], slab_elements(values.device()) / 64)) {
    const Array i = rows_of(picked(pairs, 0, 0), some);
    const Array j = rows_of(picked(pairs, 0, 1), some);
    index_assign(values, {i, j}, statistic(variables.of_pairs(i, j)));
  }
}

Array of_each_pair(const Variables& variables, OfMoments statistic,
                   const std::optional<Array>& out) {
  const Array& x = variables.x;
  const Array& y = variables.y;
  const ResultSpec spec{variables.shape, variables.dtype, x.device()};
  return produce(out, spec, {&x, &y}, [&](const Array& result) {
    if (x.size() == 0) return fill(result, Scalar(std::nan("")));
    const CrossMoments moments = variables.of_all_pairs();
    const Array values = [&] {
      const Deferring deferring(!variables.has_missing());
      return statistic(moments);
    }();
    if (variables.has_missing()) redo_cancelled_pairs(variables, moments, statistic, values);
    assign(result, {}, reshape(values, result.shape(), Order::row_major, {}));
  });
}

}  // namespace

Array cov(const Array& x, const std::optional<Array>& y, const Scalar& correction,
          const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  if (std::isnan(correction.real()))
    fail(Status::invalid_argument, "correction is ", correction, ", but must be a number");
  return of_each_pair(
      {x, y, skip},
      [&](const CrossMoments& moments) { return moments.covariances(correction.real()); }, out);
}

Array corrcoef(const Array& x, const std::optional<Array>& y, const std::optional<Scalar>& skip,
               const std::optional<Array>& out) {
  return of_each_pair(
      {x, y, skip}, [](const CrossMoments& moments) { return moments.correlations(); }, out);
}

}  // namespace lx::ops
