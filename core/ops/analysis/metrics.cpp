#include "ops/analysis/metrics.h"

#include <cfloat>
#include <cmath>

#include "backend/devices.h"
#include "ops/support/inspection.h"
#include "ops/support/terms.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

Array row_lengths(const Array& x, bool keepdims) {
  return vector_norm(x, Dims{-1}, keepdims, Scalar(2.0), {}, {});
}

/// The median of a few rows, which no outlier moves.
std::optional<Array> middle_of(const Array& queries, Metric metric) {
  constexpr int64_t few_rows = 32;
  if (metric == Metric::inner_product) return std::nullopt;
  const int64_t step = ceil_div(queries.shape()[0], few_rows);
  Array few = sliced(queries, 0, {0, step, ceil_div(queries.shape()[0], step)});
  if (metric == Metric::cosine) few = unit_rows(few);
  return finite_or_zero(median(few, Dims{0}, false, Scalar(std::nan("")), {}));
}

}  // namespace

Array unit_rows(const Array& x) {
  const Array wide = astype(x, DType::float64, {});
  return wide / row_lengths(wide, true);
}

Array exact_keys(const Array& a, const Array& b, Metric metric) {
  if (metric == Metric::inner_product) return -vecdot(a, b, -1, DType::float64, {});
  const Deferring deferring(true);
  // The chord between unit vectors keeps the digits of a small angle, which its cosine loses.
  return row_lengths(
      metric == Metric::cosine ? unit_rows(a) - unit_rows(b) : difference(a, b, DType::float64),
      false);
}

Array distances_from_keys(const Array& keys, Metric metric) {
  if (metric == Metric::inner_product) return 0 - keys;
  return metric == Metric::cosine ? minimum(square(keys, {}) / 2, Term(2.0), {}) : keys;
}

KeyBounds::KeyBounds(const Array& queries, Metric metric, DType terms, int64_t most_points)
    : metric_(metric),
      slack_((3 * static_cast<double>(queries.shape()[1]) + 16) * epsilon_of(terms)),
      centre_(middle_of(queries, metric)),
      left_(allocate({queries.shape()[0], queries.shape()[1] + 1}, terms, queries.device())),
      right_(allocate({most_points, left_.shape()[1]}, terms, queries.device())),
      scores_(allocate({queries.shape()[0] * most_points}, terms, queries.device())),
      query_parts_(prepare(queries, left_, NAN)) {
  multiply(left_, Term(-2.0), left_);
  assign(picked(left_, 1, queries.shape()[1]), {}, Term(1.0));
}

Array KeyBounds::prepare(const Array& rows, const Array& into, double if_nan) const {
  const Array vectors = sliced(into, 1, 0, rows.shape()[1]);
  {
    const Deferring deferring(true);
    const Array placed = metric_ == Metric::cosine ? unit_rows(rows) : rows;
    assign(vectors, {}, centre_ ? difference(placed, *centre_, terms()) : placed);
  }
  const Array squares = vecdot(vectors, vectors, 1, {}, {});
  Array parts = squares * ((centre_ ? 1 : 0) - slack_);
  const double largest = terms() == DType::float32 ? FLT_MAX : DBL_MAX;
  const Array is_in_range = less(squares, Term(largest / 16), {});
  if (is_all_nonzero(is_in_range)) return parts;
  // A row that could overflow is never ruled out.
  mask_assign(vectors, logical_not(is_in_range, {}), Term(0.0));
  assign(
      parts, {},
      where(is_in_range, parts, where(isnan(squares, {}), Term(if_nan), Term(-HUGE_VAL), {}), {}));
  return parts;
}

Array KeyBounds::scores(const Array& points) const {
  const int64_t count = points.shape()[0];
  const Array right = sliced(right_, 0, 0, count);
  assign(picked(right, 1, points.shape()[1]), {}, prepare(points, right, INFINITY));
  return matmul(left_, transposed(right), {},
                scores_.view(0, {left_.shape()[0], count}, {count, 1}));
}

Array KeyBounds::limits(const Array& keys, const Array& rows) const {
  const Array worst = centre_ ? square(keys, {}) : 2 * keys;
  const double underflow =
      static_cast<double>(left_.shape()[1]) * (terms() == DType::float32 ? FLT_MIN : DBL_MIN);
  const Array generous =
      where(isnan(keys, {}), Term(INFINITY), worst + abs(worst, {}) * slack_ + underflow, {});
  return expand_dims(astype(generous - take(query_parts_, rows, 0, {}), terms(), {}), {1});
}

}  // namespace lx::ops
