#include <limits>

#include "math/reduction.h"
#include "ops/support/inspection.h"
#include "ops/support/reduce_call.h"
#include "ops/support/slabs.h"

namespace lx::ops {
namespace {

Scalar not_a_number() { return Scalar(std::numeric_limits<double>::quiet_NaN()); }

bool picks_an_element(QuantileMethod method) {
  return method != QuantileMethod::linear && method != QuantileMethod::midpoint;
}

void check_fraction(const Scalar& q) {
  if (!(q.real() >= 0 && q.real() <= 1))
    fail(Status::invalid_argument, "q holds ", q, ", but must be from 0 to 1");
}

/// As float64, on the device.
Array checked_fractions(const Operand& q, Device device) {
  if (const auto* number = std::get_if<Scalar>(&q)) {
    check_fraction(*number);
    return full({}, *number, DType::float64, Order::row_major, device, {});
  }
  const auto& given = std::get<Array>(q);
  // The copy is what is checked, since another process may write to a mapped q.
  Array fractions = astype(given, DType::float64, allocate(given.shape(), DType::float64, device));
  if (fractions.size() > 0) {
    check_fraction(lowest_of(fractions));
    check_fraction(highest_of(fractions));
  }
  return fractions;
}

/// Without the axes of extent 1 from `first` up to `end`.
Array squeezed(Array x, int64_t first, int64_t end) {
  while (end-- > first) {
    if (x.shape()[end] == 1) x = picked(x, end, 0);
  }
  return x;
}

/// The point that is `part` of the way from `low` to `high`.
Array between(const Array& low, const Array& high, const Array& part, QuantileMethod method) {
  const Scalar half(0.5);
  const Scalar one(1.0);
  const auto from_nearer_end = [&] {
    const Array is_low = less(part, half, {});
    const Array rest = where(is_low, part, subtract(part, one, {}), {});
    return add(where(is_low, low, high, {}), multiply(subtract(high, low, {}), rest, {}), {});
  };
  Array usual =
      method == QuantileMethod::linear ? from_nearer_end() : multiply(add(low, high, {}), half, {});
  const Array is_finite = isfinite(usual, {});
  if (is_all_nonzero(is_finite)) return usual;
  // This rounds more often, but cannot overflow, and is right where an end is infinite.
  const Array weighted =
      add(multiply(low, subtract(one, part, {}), {}), multiply(high, part, {}), {});
  return where(equal(low, high, {}), low, where(is_finite, usual, weighted, {}), {});
}

/// Quantiles along a new first axis. `fractions` has that axis, and broadcasts over the lines.
Array quantiles_of(const Lines& lines, const Array& fractions, QuantileMethod method,
                   Missing missing) {
  const Device device = fractions.device();
  const DType dtype = lines.dtype();
  const Array last = allocate(missing ? lines.batch_shape() : Dims(), DType::int64, device);
  if (missing) {
    backend(device).reduce({ReduceOp::count}, lines, missing, last);
    subtract(last, Scalar(int64_t{1}), last);
  } else {
    fill(last, Scalar(lines.length() - 1));
  }
  const Array places = multiply(fractions, last, {});

  // Each place's lower or only rank, then its higher one, and then the last, where NaN would be.
  const int64_t count = fractions.size();
  const int64_t used = picks_an_element(method) ? count : 2 * count;
  const Dims rows{used + is_float(dtype)};
  const Array ranks = allocate(rows + places.shape().from(1), DType::int64, device);
  const auto rounding = method == QuantileMethod::higher    ? ceil
                        : method == QuantileMethod::nearest ? round
                                                            : floor;
  backend(device).copy(rounding(places, {}), sliced(ranks, 0, 0, count));
  if (used > count) backend(device).copy(ceil(places, {}), sliced(ranks, 0, count, used));
  if (is_float(dtype)) assign(ranks, {used}, last);
  maximum(minimum(ranks, last, ranks), Scalar(int64_t{0}), ranks);

  const Array found = allocate(rows + lines.batch_shape(), dtype, device);
  backend(device).nth(lines, KeyCodec(dtype, Preference::smallest, missing),
                      Lines::along(broadcast(ranks, found.shape(), "ranks"), {0}),
                      Lines::along(found, {0}));

  Array result = sliced(found, 0, 0, count);
  if (used > count) {
    result = between(astype(result, DType::float64, {}),
                     astype(sliced(found, 0, count, used), DType::float64, {}),
                     subtract(places, floor(places, {}), {}), method);
  }
  if (is_float(dtype))
    result = where(isnan(picked(found, 0, used), {}), not_a_number(), result, {});
  if (!missing) return result;
  const Scalar of_nothing = used > count ? not_a_number() : Scalar::of_bits(*missing, dtype);
  return where(less(last, Scalar(int64_t{0}), {}), of_nothing, result, {});
}

}  // namespace

Array median(const Array& x, const std::optional<Dims>& axis, bool keepdims,
             const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return quantile(x, Scalar(0.5), axis, QuantileMethod::midpoint, keepdims, skip, out);
}

Array quantile(const Array& x, const Operand& q, const std::optional<Dims>& axis,
               QuantileMethod method, bool keepdims, const std::optional<Scalar>& skip,
               const std::optional<Array>& out) {
  const ReduceCall reduction(x, axis, keepdims, skip);
  const Array fractions = checked_fractions(q, x.device());
  const Lines all = reduction.in_memory_order();
  const bool picks = picks_an_element(method);
  if (picks) reduction.check_not_empty();
  const DType dtype = picks ? x.dtype() : statistic_dtype(x.dtype());

  const Dims& leading = fractions.shape();
  return produce(out, {leading + reduction.shape(), dtype, x.device()}, {&x},
                 [&](const Array& whole) {
                   if (all.length() == 0) return fill(whole, not_a_number());
                   const Lines lines{squeezed(all.array, 0, all.batch_rank()), all.depth};
                   const Array result = squeezed(whole, leading.size(), whole.rank());
                   const Dims batch = lines.batch_shape();
                   const Dims line = lines.array.shape().from(batch.size());
                   const Array column =
                       *reshaped(fractions, Dims{fractions.size()} + Dims::filled(batch.size(), 1));
                   // The temporaries are many and float64, and should stay in the cache.
                   const int64_t most_lines =
                       std::max<int64_t>(slab_elements(x.device()) / 16 / column.size(), 1);
                   for_each_flat_slab(batch, most_lines, [&](const Slab& slab) {
                     const Lines some{slab.extended({}, line).of(lines.array), lines.depth};
                     const Array part = slab.extended(leading).of(result);
                     const Array found = quantiles_of(some, column, method, reduction.missing());
                     backend(x).copy(reshape(found, part.shape(), Order::row_major, {}), part);
                   });
                 });
}

}  // namespace lx::ops
