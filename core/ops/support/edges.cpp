#include "ops/support/edges.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "math/reduction.h"
#include "ops/operators.h"
#include "ops/support/elements.h"
#include "ops/support/inspection.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Scalar scalar_of(int128 whole) {
  return whole < 0 ? Scalar(static_cast<int64_t>(whole)) : Scalar(static_cast<uint64_t>(whole));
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

/// The distance between neighbours of T around the ends of a range, to within a factor of 2.
template <std::floating_point T>
double resolution(double low, double high) {
  using Limits = std::numeric_limits<T>;
  return Limits::epsilon() * std::max({std::abs(low), std::abs(high), double{Limits::min()}});
}

/// Whether no bin is empty, or wider than another by over a quarter.
bool are_even(const Array& edges) {
  const Preparation preparation;
  const Array widths = diff(edges, 1, 0, {}, {}, {});
  const double narrowest = lowest_of(widths).real();
  return narrowest > 0 && highest_of(widths).real() - narrowest <= narrowest / 4;
}

/// None if T would round the edges so that the bins are no longer equal.
template <std::floating_point T>
std::optional<EdgedBins> float_bins(double low, double high, int64_t count, Device device) {
  const double width = (high - low) / static_cast<double>(count);
  const Array exact = arange(Scalar(count + 1), {}, Scalar(1.0), DType::float64, device, {});
  multiply(exact, Scalar(width), exact);
  minimum(add(exact, Scalar(low), exact), Scalar(high), exact);
  set(exact, {count}, Scalar(high));
  const Array edges = std::same_as<T, double> ? exact : astype(exact, dtype_of<T>(), {});
  const bool is_safe = width > 64 * resolution<T>(low, high) && std::isnormal(width);
  if (!is_safe && !are_even(edges)) return std::nullopt;
  return EdgedBins{edges, spacing_of(static_cast<T>(low), static_cast<T>(high), count)};
}

/// An integer is at or above an edge just if it is at or above its ceiling, so these are exact.
EdgedBins whole_bins(int128 low, int128 high, int64_t count, DType dtype, Device device) {
  const Array steps = arange(Scalar(count + 1), {}, Scalar(int64_t{1}), DType::uint64, device, {});
  const Array edges = multiply(steps, scalar_of((high - low) % count), {});
  floor_divide(add(edges, Scalar(count - 1), edges), Scalar(count), edges);
  add(edges, multiply(steps, scalar_of((high - low) / count), steps), edges);
  add(edges, Scalar(static_cast<uint64_t>(low)), edges);
  return {astype(edges, dtype, {})};
}

bool allows_whole_edges(DType dtype, const Scalar& low, const Scalar& high, int64_t count) {
  return is_long_whole(dtype) && low.fits(dtype) && high.fits(dtype) && count <= UINT32_MAX;
}

/// Whether the bins are of 64-bit integers, and so narrow that it would show if those were rounded.
bool needs_whole_edges(DType dtype, const Scalar& low, const Scalar& high, int64_t count) {
  const double step = resolution<double>(low.real(), high.real());
  return allows_whole_edges(dtype, low, high, count) && step >= 2 &&
         high.real() - low.real() < 1024 * step * static_cast<double>(count);
}

/// The least elements of `dtype` that are not below the edges, or the greatest there is.
Array rounded_up(const Array& edges, DType dtype) {
  if (is_float(edges.dtype())) return astype(ceil(edges, {}), dtype, {});
  if (!is_float(dtype)) {
    const auto [lowest, highest] = integer_limits(dtype);
    return astype(clip(edges, scalar_of(lowest), scalar_of(highest), {}), dtype, {});
  }
  const Array nearest = astype(edges, dtype, {});
  return where(less(astype(nearest, edges.dtype(), {}), edges, {}),
               nextafter(nearest, Scalar(infinity), {}), nearest, {});
}

/// The floor of an edge, or for one beyond all 64-bit integers, another such number.
int128 floor_of(const Scalar& edge) {
  return edge.whole().value_or(
      static_cast<int128>(std::floor(std::clamp(edge.real(), -0x1p65, 0x1p65))));
}

/// The greatest double that is not above an integer.
double rounded_down(int128 whole) {
  const auto nearest = static_cast<double>(whole);
  return static_cast<int128>(nearest) > whole ? std::nextafter(nearest, -infinity) : nearest;
}

}  // namespace

EdgedBins equal_bins(const Array& x, const Scalar& number, const std::optional<Scalar>& given_low,
                     const std::optional<Scalar>& given_high) {
  const int128 whole = number.whole().value_or(0);
  if (whole < 1 || whole >= INT64_MAX)
    fail(Status::invalid_argument, "bins is ", number, ", but must be a whole number from 1 up");
  const auto count = static_cast<int64_t>(whole);

  const bool empty = x.size() == 0;
  const Scalar first = given_low ? *given_low : empty ? Scalar(0.0) : lowest_of(x);
  const Scalar last = given_high ? *given_high : empty ? Scalar(1.0) : highest_of(x);
  const auto refuse = [&](const auto&... cause) {
    fail(Status::invalid_argument, "the bins run from ", first, " to ", last, ", but ", cause...);
  };

  const auto with_whole_edges = [&] {
    int128 low = floor_of(first);
    int128 high = floor_of(last);
    if (low == high) {
      const auto [lowest, highest] = integer_limits(x.dtype());
      low = std::clamp(low - count / 2, lowest, highest - count);
      high = low + count;
    }
    if (low > high) refuse("low and high must be in order");
    if (high - low + 1 < count)
      refuse("the edges of ", count, " bins would coincide in ", x.dtype(), "; use fewer");
    return whole_bins(low, high, count, x.dtype(), x.device());
  };
  if (needs_whole_edges(x.dtype(), first, last, count)) return with_whole_edges();

  double low = first.real();
  double high = last.real();
  const DType dtype = statistic_dtype(x.dtype());
  const bool is_single = dtype == DType::float32;
  const double largest =
      is_single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (!(-largest <= low && low <= high && high <= largest && std::isfinite(high - low)))
    refuse("low and high must be in order, and span a finite range of ", dtype);
  if (low == high) {
    const double margin =
        std::max(0.5, 16 * resolution<double>(low, high) * static_cast<double>(count));
    low = std::max(low - margin, -largest);
    high = std::min(high + margin, largest);
  }

  std::optional<EdgedBins> bins;
  if (is_single) bins = float_bins<float>(low, high, count, x.device());
  if (!bins) bins = float_bins<double>(low, high, count, x.device());
  if (!bins && allows_whole_edges(x.dtype(), first, last, count)) return with_whole_edges();
  if (!bins) {
    fail(Status::invalid_argument, "the bins run from ", first, " to ", last,
         ", where float64 has too few values for ", count,
         " equal bins; use fewer, or a wider range");
  }
  return *bins;
}

bool promotion_rounds(DType a, DType b) {
  return straddle_int64(a, b) || (is_long_whole(a) && is_float(b)) ||
         (is_float(a) && is_long_whole(b));
}

std::optional<Array> exact_edges(const Array& edges, DType dtype) {
  const Preparation preparation;
  const Array given = is_float(edges.dtype()) ? astype(edges, DType::float64, {}) : edges;
  const int64_t count = edges.size() - 1;
  const Array exact = rounded_up(given, is_float(dtype) ? DType::float64 : dtype);
  const Array starts = sliced(exact, 0, 0, count);

  // The last bin includes its end, so that is rounded down.
  const int128 end = floor_of(get(given, {count}));
  const auto [lowest, highest] = integer_limits(is_float(dtype) ? edges.dtype() : dtype);
  if (end < lowest) return std::nullopt;
  const Scalar top =
      is_float(dtype) ? Scalar(rounded_down(end)) : scalar_of(std::min(end, highest));
  int64_t reached = nonzeros_in(less_equal(starts, top, {}));
  if (end > highest) {  // edges beyond the dtype were stopped at its greatest element
    const Array within = is_float(given.dtype())
                             ? less(given, Scalar(static_cast<double>(highest + 1)), {})
                             : less_equal(given, top, {});
    reached = nonzeros_in(within);
  }
  if (reached == 0) return std::nullopt;
  set(exact, {reached}, top);
  return sliced(exact, 0, 0, reached + 1);
}

}  // namespace lx::ops
