#include "ops/support/tally.h"

#include <limits>

#include "math/bins.h"
#include "ops/operators.h"
#include "ops/support/inspection.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

Array no_counts(int64_t length, Device device) {
  return zeros({length}, DType::int64, Order::row_major, device, {});
}

Tally by_sorting(const Array& x, bool with_counts) {
  const Array sorted = sort(permuted(x, x.axis_order()), std::nullopt, false, {});
  const Scalar nan(std::numeric_limits<double>::quiet_NaN());
  const int64_t length = is_float(x.dtype())
                             ? integer_at(searchsorted(sorted, nan, SearchSide::left, {}, {}))
                             : x.size();
  const Array numbers = sliced(sorted, 0, 0, length);
  if (length == 0) return {numbers, no_counts(0, x.device()), x.size()};

  const Array starts_run = run_starts(numbers);
  const Array values = mask_select(numbers, starts_run, {});
  if (is_float(x.dtype())) add(values, Scalar(0.0), values);  // -0 + 0 is +0

  const int64_t runs = with_counts ? values.size() : 0;
  const Array counts = allocate({runs}, DType::int64, x.device());
  if (with_counts) {
    const Array starts = picked(nonzero(starts_run, {}), 0, 0);
    subtract(sliced(starts, 0, 1, runs), sliced(starts, 0, 0, runs - 1),
             sliced(counts, 0, 0, runs - 1));
    subtract(Scalar(length), picked(starts, 0, runs - 1), picked(counts, 0, runs - 1));
  }
  return {values, counts, x.size() - length};
}

/// For values that may be out of order, repeated or NaN.
Tally regrouped(const Tally& loose) {
  const Array values = by_sorting(loose.values, false).values;
  const int64_t length = values.size();
  const Array counts = no_counts(length + 1, values.device());  // NaN lands after the numbers
  scatter_add(counts, searchsorted(values, loose.values, SearchSide::left, {}, {}), loose.counts, 0,
              false);
  return {values, sliced(counts, 0, 0, length), loose.nans + integer_at(counts, {length})};
}

Tally joined(const Tally& a, const Tally& b) {
  return regrouped(
      {concat({a.values, b.values}, 0, {}), concat({a.counts, b.counts}, 0, {}), a.nans + b.nans});
}

/// Gives up once the distinct numbers would make each further slab slow.
std::optional<Tally> by_slabs(const Array& x) {
  std::optional<Tally> so_far;
  const auto are_few = [&] {
    return !so_far || so_far->values.size() <= slab_elements(x.device()) / 4;
  };
  for_each_slab(x, [&](const Slab& slab) {
    if (!are_few()) return;
    const Tally own = by_sorting(slab.of(x), true);
    so_far = so_far ? joined(*so_far, own) : own;
  });
  return are_few() ? so_far : std::nullopt;
}

/// For integers from `lowest` to `lowest + length - 1`, where the sum wraps.
Tally by_counting(const Array& x, int64_t lowest, int64_t length) {
  const Array counts = no_counts(length, x.device());
  backend(x).histogram(permuted(x, x.axis_order()), {.lowest = lowest}, nullptr, counts);
  const Array present = picked(nonzero(counts, {}), 0, 0);
  return {astype(add(present, Scalar(lowest), {}), x.dtype(), {}), take(counts, present, 0, {})};
}

IntegerLimits bounds_of(const Array& x) {
  if (repeats_patterns(x)) return integer_limits(x.dtype());
  const int128 lowest = lowest_of(x).whole().value_or(0);
  // Another process may write to a mapped x between the two passes.
  return {lowest, std::max(lowest, highest_of(x).whole().value_or(0))};
}

}  // namespace

Tally tally(const Array& x, bool with_counts) {
  const int64_t slab = slab_elements(x.device());
  if (!is_float(x.dtype()) && x.size() > 0) {
    const auto [lowest, highest] = bounds_of(x);
    if (repeats_patterns(x) || highest - lowest < std::min(x.size(), slab / 2))
      return by_counting(x, static_cast<int64_t>(lowest),
                         static_cast<int64_t>(highest - lowest) + 1);
  } else if (repeats_patterns(x) && !reads_chunks(x)) {
    const Tally patterns = tally(reinterpreted(x, bits_dtype(x.dtype())), true);
    return regrouped({reinterpreted(patterns.values, x.dtype()), patterns.counts});
  }
  // A slab is sorted in vain if the numbers turn out to be many.
  const std::optional<Tally> few = x.size() / 4 > slab ? by_slabs(x) : std::nullopt;
  return few ? *few : by_sorting(x, with_counts);
}

Array run_starts(const Array& sorted) {
  const int64_t length = sorted.size();
  Array starts = allocate({length}, DType::boolean, sorted.device());
  fill(picked(starts, 0, 0), Scalar(true));
  not_equal(sliced(sorted, 0, 1, length), sliced(sorted, 0, 0, length - 1),
            sliced(starts, 0, 1, length));
  return starts;
}

bool repeats_patterns(const Array& x) {
  return x.item_bytes() <= 2 && x.size() > slab_elements(x.device());
}

Array reinterpreted(const Array& x, DType dtype) {
  return x.reinterpreted(0, dtype, x.shape(), x.strides());
}

}  // namespace lx::ops
