#include <cmath>

#include "ops/analysis/cross_moments.h"
#include "ops/operators.h"
#include "ops/support/inspection.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

using OfMoments = FunctionRef<Array(const CrossMoments&)>;

/// For each pair, how many of its rows are finite on both sides.
Array finite_counts(const Variables& variables) {
  const auto usable = [](const Observations& rows) {
    return logical_and(rows.present ? Operand(*rows.present) : Scalar(true),
                       isfinite(rows.values, {}), {});
  };
  RunningSum counts;
  variables.for_each_step(slab_elements(variables.x.device()),
                          [&](Span, const Observations& x, const Observations& y) {
                            counts.add(matmul(transposed(usable(x)), usable(y), DType::int64, {}));
                          });
  return *counts;
}

/// The rows that two columns share may lie far from the centre of either, or be constant.
Array doubtful_pairs(const Variables& variables, const CrossMoments& moments) {
  const auto is_narrow_whole = [](const Array& x) {
    return !is_float(x.dtype()) && x.item_bytes() <= 2;
  };
  const bool sums_are_whole = is_narrow_whole(variables.x) && is_narrow_whole(variables.y);
  const auto is_doubtful = [&](const Margin& side, int64_t other_axis) {
    const Array is_off_centre = logical_or(side.means, side.squares, {});
    const Array varies =
        any(where(greater(moments.counts, Term(0.0), {}), is_off_centre, Scalar(false), {}),
            Dims{other_axis}, true, {}, {});
    Array has_cancelled = logical_and(side.has_cancelled(moments.counts), varies, {});
    if (!sums_are_whole) return has_cancelled;
    // While float64 holds those sums and their products, it finds a constant exactly.
    const Array may_round =
        greater(square(moments.counts, {}) * abs(side.means, {}), Term(0x1p36), {});
    return logical_and(has_cancelled, logical_or(side.squares, may_round, {}), {});
  };
  // A NaN or an infinity spoils the sums of its whole column, and for some pairs rightly.
  const Array is_spoiled = isnan(moments.products, {});
  const Array fewest_rows = where(is_spoiled, Term(1.0), Term(2.0), {});
  Array doubtful = logical_and(logical_or(is_doubtful(moments.x, 1), is_doubtful(moments.y, 0), {}),
                               greater_equal(moments.counts, fewest_rows, {}), {});
  if (nonzeros_in(logical_and(doubtful, is_spoiled, {})) > 0)
    doubtful = logical_and(doubtful, equal(finite_counts(variables), moments.counts, {}), {});
  return variables.is_symmetric ? triu(doubtful, 0, {}) : doubtful;
}

/// Takes them again, about centres of their own.
void redo_doubtful_pairs(const Variables& variables, const CrossMoments& moments,
                         OfMoments statistic, const Array& values) {
  const Preparation unforeseen;
  const Array pairs = nonzero(doubtful_pairs(variables, moments), {});
  for (const Span some : Partition(pairs.shape()[1], slab_elements(values.device()) / 64)) {
    const Array i = rows_of(picked(pairs, 0, 0), some);
    const Array j = rows_of(picked(pairs, 0, 1), some);
    const Array redone = statistic(variables.of_pairs(i, j));
    index_assign(values, {i, j}, redone);
    if (variables.is_symmetric) index_assign(values, {j, i}, redone);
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
    if (variables.has_missing()) redo_doubtful_pairs(variables, moments, statistic, values);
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
