// Evenly spaced values, each worked out from its position.
#include <cmath>

#include "math/generator.h"
#include "ops/operators.h"
#include "ops/support/checks.h"
#include "ops/support/output.h"

namespace lx::ops {
namespace {

struct Sequence {
  int64_t count;
  Generator generator;
};

[[noreturn]] void refuse_length(const Scalar& start, const Scalar& stop, const Scalar& step) {
  fail(Status::overflow, "there are more than 2^63 - 1 steps of ", step, " from ", start, " to ",
       stop);
}

Sequence real_sequence(const Scalar& start, const Scalar& stop, const Scalar& step) {
  const double distance = stop.real() - start.real();
  const double count =
      std::ceil(std::isinf(distance) ? stop.real() / step.real() - start.real() / step.real()
                                     : distance / step.real());
  if (!(count < 0x1p63)) refuse_length(start, stop, step);
  // A step that dwarfs the distance can make the quotient underflow.
  const bool has_start = step.real() > 0 ? start.real() < stop.real() : start.real() > stop.real();
  return {has_start ? static_cast<int64_t>(std::max(count, 1.0)) : 0,
          RealSteps{start.real(), step.real()}};
}

int128 whole(const Scalar& value, const char* name, DType dtype) {
  if (const auto number = value.whole()) return *number;
  fail(Status::overflow, name, " is ", value, ", which ", dtype, " cannot hold");
}

Sequence integer_sequence(const Scalar& start, const Scalar& stop, const Scalar& step,
                          DType dtype) {
  const int128 first = whole(start, "start", dtype);
  const int128 stride = whole(step, "step", dtype);
  const int128 distance = whole(stop, "stop", dtype) - first;
  const int128 count = std::max<int128>((distance + stride + (stride > 0 ? -1 : 1)) / stride, 0);
  if (count > INT64_MAX) refuse_length(start, stop, step);

  const auto fits = [&](DType integers) {
    const IntegerLimits limits = integer_limits(integers);
    return count == 0 || (limits.hold(first) && limits.hold(first + (count - 1) * stride));
  };
  if (is_integer(dtype) && !fits(dtype)) {
    fail(Status::overflow, dtype, " cannot hold every value from ", start, " to ", stop);
  }
  // Doubles are exact for these, and narrow faster than 64-bit integers do.
  const auto is_small = [](int128 value) { return std::abs(static_cast<double>(value)) < 0x1p52; };
  const bool exact_in_doubles = is_float(dtype) && is_small(first) && is_small(first + distance);
  if (exact_in_doubles || (!fits(DType::int64) && !fits(DType::uint64))) {
    return {static_cast<int64_t>(count), RealSteps{start.real(), step.real()}};
  }
  return {static_cast<int64_t>(count),
          IntegerSteps{static_cast<uint64_t>(first), static_cast<uint64_t>(stride),
                       fits(DType::int64)}};
}

/// The distance between neighbours, which takes no value before the last past `stop`.
double spacing(double start, double stop, int64_t intervals) {
  // No value lies between the ends, and their distance may be infinite.
  if (intervals < 2) return 0;
  const auto count = static_cast<double>(intervals);
  const double distance = stop - start;
  if (std::isinf(distance)) return stop / count - start / count;
  const double step = distance / count;
  // A subnormal step has so few digits that rounding it up can add whole steps.
  const bool overshoots = !std::isnormal(step) && std::abs(step * count) > std::abs(distance);
  return overshoots ? std::nextafter(step, 0.0) : step;
}

/// The position between the ends whose value should be 0, which a rounded step would just miss.
std::optional<int64_t> zero_crossing(double start, double stop, double step, int64_t intervals) {
  const double before = std::round(-start / step);
  const double after = static_cast<double>(intervals) - before;
  if (!(before > 0 && after > 0 && -start / before == stop / after)) return std::nullopt;
  return static_cast<int64_t>(before);
}

}  // namespace

Array arange(const Scalar& start, const std::optional<Scalar>& stop, const Scalar& step,
             std::optional<DType> dtype, std::optional<Device> device,
             const std::optional<Array>& out) {
  const Scalar first = stop ? start : Scalar(int64_t{0});
  const Scalar bound = stop.value_or(start);
  if (!std::isfinite(first.real()) || !std::isfinite(bound.real()) || !std::isfinite(step.real()) ||
      step.real() == 0) {
    fail(Status::invalid_argument, "start is ", first, ", stop is ", bound, " and step is ", step,
         ", but all must be finite, and step not 0");
  }
  const bool real = is_float(first.dtype()) || is_float(bound.dtype()) || is_float(step.dtype());
  const bool huge = first.dtype() == DType::uint64 || bound.dtype() == DType::uint64;
  const DType chosen = result_dtype(dtype, out,
                                    real   ? DType::float64
                                    : huge ? DType::uint64
                                           : DType::int64);

  const Sequence sequence = real && is_float(chosen) ? real_sequence(first, bound, step)
                                                     : integer_sequence(first, bound, step, chosen);
  return produce(
      out, new_array({sequence.count}, chosen, Order::row_major, device, out), Inputs{},
      [&](const Array& result) { backend(result).generate(sequence.generator, result); });
}

Array linspace(const Scalar& start, const Scalar& stop, int64_t num, std::optional<DType> dtype,
               std::optional<Device> device, bool endpoint, const std::optional<Array>& out) {
  const double first = start.real();
  const double last = stop.real();
  if (!std::isfinite(first) || !std::isfinite(last)) {
    fail(Status::invalid_argument, "start is ", start, " and stop is ", stop,
         ", but both must be finite");
  }
  check_count(num, "num");
  const DType chosen = result_dtype(dtype, out, DType::float64);

  const int64_t intervals = endpoint ? num - 1 : num;
  const double step = spacing(first, last, intervals);
  const ResultSpec spec = new_array({num}, chosen, Order::row_major, device, out);
  return produce(out, spec, Inputs{}, [&](const Array& result) {
    backend(result).generate(RealSteps{first, step}, result);
    if (const auto zero = zero_crossing(first, last, step, intervals))
      fill(picked(result, 0, *zero), Scalar(0.0));
    if (endpoint && num > 1) fill(picked(result, 0, intervals), Scalar(last));
  });
}

}  // namespace lx::ops
