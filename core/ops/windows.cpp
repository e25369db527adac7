#include <cmath>
#include <limits>

#include "math/reduction.h"
#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"

namespace lx::ops {
namespace {

/// The record that any element equals or beats.
Array initial_record(ReduceOp op, DType dtype) {
  constexpr double endless = std::numeric_limits<double>::infinity();
  const bool lowest = op == ReduceOp::max;
  const auto value = [&] {
    if (is_float(dtype)) return Scalar(lowest ? -endless : endless);
    if (dtype == DType::boolean) return Scalar(!lowest);
    const IntegerLimits limits = integer_limits(dtype);
    return Scalar::of_bits(static_cast<uint64_t>(lowest ? limits.lowest : limits.highest), dtype);
  };
  return as_array(value(), dtype, "the initial record");
}

/// It converts as `astype` does, where `fill` would refuse what does not fit.
void fill_converted(const Array& out, const Array& value) {
  backend(out).copy(broadcast(value, out.shape(), "a value"), out);
}

Array running_records(ReduceOp op, const Array& x, std::optional<int64_t> axis,
                      std::optional<DType> dtype, bool reverse, const std::optional<Scalar>& skip,
                      bool include_initial, const std::optional<Array>& out) {
  const Axis along(x, axis);
  const Missing missing = missing_in(x.dtype(), skip);
  const int64_t length = along.length();
  ResultSpec spec = resized(x, axis, checked_extent(int128{length} + include_initial));
  spec.dtype = result_dtype(dtype, out, x.dtype());
  spec.works_in_place = !include_initial;
  return produce(out, spec, {&x}, [&](const Array& result) {
    const auto lines = [&](const Array& array) {
      return reverse ? along.lines_of(array).reversed() : along.lines_of(array);
    };
    const int64_t first = include_initial && !reverse;
    const Array records = sliced(result, along.first(), first, first + length);
    if (length > 0) backend(x).rolling({op}, lines(x), missing, std::nullopt, lines(records));
    if (!include_initial) return;
    fill_converted(picked(result, along.first(), reverse ? length : 0),
                   initial_record(op, x.dtype()));
  });
}

/// The reduction of each window, and the dtype that it has by default.
std::pair<ReduceOp, DType> window_reduction(Statistic op, DType input) {
  if (op == Statistic::sum) return {ReduceOp::sum, sum_dtype(input, {}, {})};
  if (op == Statistic::count) return {ReduceOp::count, DType::int64};
  if (op == Statistic::mean) return {ReduceOp::mean, statistic_dtype(input)};
  if (op == Statistic::var) return {ReduceOp::variance, statistic_dtype(input)};
  return {op == Statistic::min ? ReduceOp::min : ReduceOp::max, input};
}

}  // namespace

Array cummax(const Array& x, std::optional<int64_t> axis, std::optional<DType> dtype, bool reverse,
             const std::optional<Scalar>& skip, bool include_initial,
             const std::optional<Array>& out) {
  return running_records(ReduceOp::max, x, axis, dtype, reverse, skip, include_initial, out);
}

Array cummin(const Array& x, std::optional<int64_t> axis, std::optional<DType> dtype, bool reverse,
             const std::optional<Scalar>& skip, bool include_initial,
             const std::optional<Array>& out) {
  return running_records(ReduceOp::min, x, axis, dtype, reverse, skip, include_initial, out);
}

Array rolling(const Array& x, int64_t window, Statistic op, int64_t axis,
              const std::optional<Scalar>& skip, const Scalar& correction,
              std::optional<DType> dtype, const std::optional<Array>& out) {
  const Axis along(x, axis);
  if (window < 1) fail(Status::invalid_argument, "window is ", window, ", but must be 1 or more");
  if (window > along.length()) fail(Status::out_of_range, "window is ", window, ", but ", along);
  if (std::isnan(correction.real()))
    fail(Status::invalid_argument, "correction is ", correction, ", but must be a number");
  const Missing missing = missing_in(x.dtype(), skip);
  const auto [reduce_op, usual_dtype] = window_reduction(op, x.dtype());
  const Reduction reduction{reduce_op, correction.real()};

  ResultSpec spec = resized(x, axis, along.length() - window + 1);
  spec.dtype = result_dtype(dtype, out, usual_dtype);
  if (is_float(usual_dtype) ? !is_float(spec.dtype)
                            : is_integer(usual_dtype) && spec.dtype == DType::boolean) {
    fail(Status::invalid_argument, "dtype is ", spec.dtype, ", but this statistic of ", x.dtype(),
         is_float(usual_dtype) ? " needs a float" : " needs a number");
  }
  return produce(out, spec, {&x}, [&](const Array& result) {
    if (op == Statistic::count && !missing)
      return fill_converted(result, as_array(Scalar(window), DType::int64, "window"));
    backend(x).rolling(reduction, along.lines_of(x), missing, window, along.lines_of(result));
  });
}

}  // namespace lx::ops
