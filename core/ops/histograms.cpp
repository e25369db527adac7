#include <cmath>
#include <limits>

#include "exec/bins.h"
#include "exec/reduce_rules.h"
#include "ops/checks.h"
#include "ops/elements.h"
#include "ops/inspection.h"
#include "ops/operands.h"
#include "ops/operators.h"
#include "ops/output.h"
#include "ops/tally.h"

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
  if (bins.edges && !weights && repeats_patterns(x)) {
    const Tally distinct = tally(x, true);
    if (distinct.values.size() > 0)
      backend(x).histogram(distinct.values, bins, &distinct.counts, totals);
    return;
  }
  const Dims axes = x.axis_order();
  const Array each = permuted(weights.value_or(x), axes);
  backend(x).histogram(permuted(x, axes), bins, weights ? &each : nullptr, totals);
}

/// A new result is already the contiguous zeros that the primitive adds to.
void write_counts(const Array& x, const Bins& bins, const std::optional<Array>& weights,
                  const Array& result, bool is_new) {
  if (is_new) return add_counts(x, bins, weights, result);
  const Array totals = zeros(result.shape(), result.dtype(), Order::row_major, x.device(), {});
  add_counts(x, bins, weights, totals);
  backend(x).copy(totals, result);
}

/// Bins that have edges.
struct EdgedBins {
  Array edges;
  std::optional<EvenSpacing> spacing;
};

EdgedBins given_bins(const Array& x, const Array& edges) {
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
  return {astype(edges, dtype, allocate({count}, dtype, x.device())), std::nullopt};
}

/// None if rounding could move an element's place among the edges by half a bin.
template <std::floating_point T>
std::optional<EvenSpacing> spacing_of(T low, T high, int64_t count) {
  const double width = double{high} - double{low};
  const double bins_per_unit = static_cast<double>(count) / width;
  const double reach = std::max(std::abs(low), std::abs(high)) * bins_per_unit;
  const double error = 4 * std::numeric_limits<T>::epsilon() * (reach + static_cast<double>(count));
  const double safe = std::numeric_limits<T>::max() / 4;
  if (!(error < 0.5 && width < safe && bins_per_unit < safe) || count >= INT32_MAX)
    return std::nullopt;
  return EvenSpacing{low, high, bins_per_unit, narrow<int32_t>(count)};
}

EdgedBins equal_bins(const Array& x, const Scalar& number, const std::optional<Scalar>& given_low,
                     const std::optional<Scalar>& given_high) {
  const int128 whole = number.whole().value_or(0);
  if (whole < 1 || whole >= INT64_MAX)
    fail(Status::invalid_argument, "bins is ", number, ", but must be a whole number from 1 up");
  const auto count = static_cast<int64_t>(whole);

  const bool empty = x.size() == 0;
  double low = given_low ? given_low->real() : empty ? 0 : lowest_of(x).real();
  double high = given_high ? given_high->real() : empty ? 1 : highest_of(x).real();
  const DType dtype = summarized_as(x.dtype());
  const bool is_single = dtype == DType::float32;
  const double largest =
      is_single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (!(-largest <= low && low <= high && high <= largest && std::isfinite(high - low))) {
    fail(Status::invalid_argument, "the bins run from ", Scalar(low), " to ", Scalar(high),
         ", but low and high must be in order, and span a finite range of ", dtype);
  }
  if (low == high) {
    low -= 0.5;
    high += 0.5;
  }

  const Array exact = arange(Scalar(count + 1), {}, Scalar(1.0), DType::float64, x.device(), {});
  multiply(exact, Scalar((high - low) / static_cast<double>(count)), exact);
  minimum(add(exact, Scalar(low), exact), Scalar(high), exact);
  set(exact, {count}, Scalar(high));
  return {is_single ? astype(exact, dtype, {}) : exact,
          is_single ? spacing_of(static_cast<float>(low), static_cast<float>(high), count)
                    : spacing_of(low, high, count)};
}

}  // namespace

Array bincount(const Array& x, const std::optional<Array>& weights, int64_t minlength,
               const std::optional<Array>& out) {
  if (is_float(x.dtype()))
    fail(Status::invalid_argument, "x has dtype ", x.dtype(), ", but must hold integers");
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
  return produce(out, counts_of(x, weights, length, "out"), Inputs{},
                 [&](const Array& result) { write_counts(x, {}, weights, result, !out); });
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
  const auto [edges, spacing] =
      number ? equal_bins(x, *number, low, high) : given_bins(x, std::get<Array>(bins));

  const Output counts(out_counts, counts_of(x, weights, edges.size() - 1, "out_counts"), {});
  const Output reported(out_edges,
                        {.shape = edges.shape(),
                         .dtype = edges.dtype(),
                         .device = x.device(),
                         .out_name = "out_edges"},
                        std::array{&counts.array()});
  write_counts(x, {.edges = edges, .spacing = spacing}, weights, counts.array(), !out_counts);
  backend(x).copy(edges, reported.array());
  return {counts.finish(), reported.finish()};
}

}  // namespace lx::ops
