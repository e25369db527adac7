#include "math/bins.h"
#include "math/reduction.h"
#include "ops/operators.h"
#include "ops/support/checks.h"
#include "ops/support/edges.h"
#include "ops/support/elements.h"
#include "ops/support/inspection.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/tally.h"

namespace lx::ops {
namespace {

ResultSpec counts_of(const Array& x, const std::optional<Array>& weights, int64_t length,
                     const char* out_name) {
  return {.shape = {length},
          .dtype = weights ? DType::float64 : DType::int64,
          .device = x.device(),
          .contents = Contents::zeros,
          .out_name = out_name};
}

void add_counts(const Array& x, const Bins& bins, const std::optional<Array>& weights,
                const Array& totals) {
  if (x.size() == 0) return;
  const bool tally_would_store = x.is_deferred() && is_float(x.dtype());
  if (bins.edges && !weights && repeats_patterns(x) && !tally_would_store) {
    const Tally distinct = tally(x, true);
    if (distinct.values.size() > 0)
      backend(x).histogram(distinct.values, bins, &distinct.counts, totals);
    return;
  }
  const Dims axes = x.axis_order();
  const Array each = permuted(weights.value_or(x), axes);
  backend(x).histogram(permuted(x, axes), bins, weights ? &each : nullptr, totals);
}

/// Calls `add(totals)`, with contiguous zeros for the primitive to add to. A new result is that.
template <class Add>
void write_counts(const Array& result, bool is_new, const Add& add) {
  if (is_new) return add(result);
  const Array totals = zeros(result.shape(), result.dtype(), Order::row_major, result.device(), {});
  add(totals);
  backend(result).copy(totals, result);
}

/// A copy of the edges, promoted with x.
Array checked_edges(const Array& x, const Array& edges) {
  const int64_t count = edges.size();
  if (edges.rank() != 1 || count < 2) {
    fail(Status::invalid_argument, "bins has shape ", edges.shape(),
         ", but must be a number, or a vector of 2 edges or more");
  }
  const Array rises = less_equal(sliced(edges, 0, 0, count - 1), sliced(edges, 0, 1, count), {});
  if (!is_all_nonzero(rises)) {
    const int64_t first_fall = integer_at(argmin(rises, {}, false, {}, {}));
    fail(Status::invalid_argument, "bins has the edge ", get(edges, {first_fall + 1}), " after ",
         get(edges, {first_fall}), ", but edges must be numbers that never fall");
  }
  const DType dtype = straddle_int64(x.dtype(), edges.dtype())
                          ? DType::float64
                          : ranked_as(promote(x.dtype(), edges.dtype()));
  return astype(edges, dtype, allocate({count}, dtype, x.device()));
}

}  // namespace

Array bincount(const Array& x, const std::optional<Array>& weights, int64_t minlength,
               const std::optional<Array>& out) {
  check_count(minlength, "minlength");
  if (weights) check_shaped_like(x, *weights, "weights");
  int64_t length = minlength;
  if (x.size() > 0) {
    if (kind_of(x.dtype()) == Kind::signed_integer) {
      if (const Scalar lowest = lowest_of(x); lowest.real() < 0)
        fail(Status::out_of_range, "x holds ", lowest, ", but bins start at 0");
    }
    const Scalar highest = highest_of(x);
    const int128 needed = highest.whole().value_or(0) + 1;
    if (needed > INT64_MAX) fail(Status::overflow, "x holds ", highest, ", which no bin can count");
    length = std::max(length, static_cast<int64_t>(needed));
  }
  // The inputs are read before `out` is written, so it may overlap them.
  return produce(out, counts_of(x, weights, length, "out"), Inputs{}, [&](const Array& result) {
    write_counts(result, !out, [&](const Array& totals) { add_counts(x, {}, weights, totals); });
  });
}

std::array<Array, 2> histogram(const Array& x, const Operand& bins,
                               const std::optional<Scalar>& low, const std::optional<Scalar>& high,
                               const std::optional<Array>& weights,
                               const std::optional<Array>& out_counts,
                               const std::optional<Array>& out_edges) {
  if (weights) check_shaped_like(x, *weights, "weights");
  const auto* number = std::get_if<Scalar>(&bins);
  if (!number && (low || high))
    fail(Status::invalid_argument, "bins gives the edges, so low and high must be none");
  const auto* given = std::get_if<Array>(&bins);
  const auto [edges, spacing] =
      given ? EdgedBins{checked_edges(x, *given)} : equal_bins(x, *number, low, high);
  const std::optional<Array> compared =
      given && promotion_rounds(x.dtype(), given->dtype()) ? exact_edges(*given, x.dtype()) : edges;

  const Output counts(out_counts, counts_of(x, weights, edges.size() - 1, "out_counts"), {});
  const Output reported(out_edges,
                        {.shape = edges.shape(),
                         .dtype = edges.dtype(),
                         .device = x.device(),
                         .out_name = "out_edges"},
                        std::array{&counts.array()});
  const Bins counted{.edges = compared, .spacing = spacing};
  write_counts(counts.array(), !out_counts, [&](const Array& totals) {
    if (compared) add_counts(x, counted, weights, sliced(totals, 0, 0, compared->size() - 1));
  });
  backend(x).copy(edges, reported.array());
  return {counts.finish(), reported.finish()};
}

}  // namespace lx::ops
