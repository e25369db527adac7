#include "ops/support/reduce_call.h"

#include <limits>

#include "math/reduction.h"
#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/inspection.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "source/chunk_walk.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

Array reduced(ReduceOp op, const Lines& lines, Missing missing, DType dtype) {
  Array result = allocate(lines.batch_shape(), dtype, lines.array.device());
  backend(result).reduce({op}, lines, missing, result);
  return result;
}

/// Adds to both, a box at a time, so that the second pass finds its chunks decoded.
void add_sums_and_counts(const Lines& lines, Missing missing, const Array& sums,
                         const Array& counts) {
  if (const auto merged = MergedAxis::in(lines.array)) {
    if (merged->is_line_axis(lines))
      return add_sums_and_counts(merged->split(lines), missing, sums, counts);
    return add_sums_and_counts(merged->split(lines), missing, merged->split(sums),
                               merged->split(counts));
  }
  ChunkWalk({&lines.array}, {.long_axes = lines.line_axes()}).run([&](const Box& box) {
    for (const auto& [op, all] : {std::pair(ReduceOp::sum, &sums), {ReduceOp::count, &counts}}) {
      const Array so_far = box.first(lines.batch_rank()).of(*all);
      add(so_far, reduced(op, box.of(lines), missing, all->dtype()), so_far);
    }
  });
}

void average(const Lines& lines, Missing missing, const Array& result) {
  // A sum of float64 elements may overflow where their mean does not.
  if (!missing || lines.dtype() == DType::float64)
    return backend(result).reduce({ReduceOp::mean}, lines, missing, result);
  const bool in_floats = is_float(summed_as(ReduceOp::mean, lines.dtype(), DType::float64));
  const DType wide = in_floats ? DType::float64 : DType::int64;
  if (!reads_chunks(lines.array)) {
    divide(reduced(ReduceOp::sum, lines, missing, wide),
           reduced(ReduceOp::count, lines, missing, DType::int64), result);
    return;
  }
  const Array sums = zeros(lines.batch_shape(), wide, Order::row_major, Device{}, {});
  const Array counts = zeros(lines.batch_shape(), DType::int64, Order::row_major, Device{}, {});
  add_sums_and_counts(lines, missing, sums, counts);
  divide(sums, counts, result);
}

/// Whether reading lines in flat order would jump across memory at every element.
bool runs_against_memory(const Lines& lines) {
  constexpr int64_t many_streams = 32;
  const Array& x = lines.array;
  return lines.depth > 1 && x.shape().back() >= many_streams &&
         x.axis_order().back() != x.rank() - 1;
}

/// The first extreme of a line is in the first row to hold one, so the last axis can go first.
void find_extreme(ReduceOp op, const Lines& lines, Missing missing, const Array& result) {
  if (lines.length() == 1) return backend(result).copy(lines.firsts(), result);
  if (!runs_against_memory(lines)) return backend(result).reduce({op}, lines, missing, result);
  find_extreme(op, {reduced(op, {lines.array, 1}, missing, lines.dtype()), lines.depth - 1},
               missing, result);
}

void find_position(ReduceOp op, const Lines& lines, Missing missing, const Array& result) {
  if (lines.batch_rank() > 0 || !runs_against_memory(lines) || reads_chunks(lines.array))
    return backend(result).reduce({op}, lines, missing, result);
  const Array& x = lines.array;
  const auto position_in = [&](const Array& part) {
    return integer_at(reduced(op, {part, part.rank()}, missing, DType::int64));
  };
  const ReduceOp extreme = op == ReduceOp::argmax ? ReduceOp::max : ReduceOp::min;
  const int64_t row = position_in(reduced(extreme, {x, 1}, missing, x.dtype()));
  if (row < 0) return fill(result, Scalar(row));
  Array winner = x;
  for (int64_t axis = x.rank() - 2, rest = row; axis >= 0; rest /= x.shape()[axis--]) {
    winner = picked(winner, axis, rest % x.shape()[axis]);
  }
  fill(result, Scalar(row * winner.size() + position_in(winner)));
}

Array extreme(ReduceOp op, const ReduceCall& call, DType dtype, const std::optional<Array>& out) {
  return call.run(dtype, std::nullopt, out, [&](const Array& result) {
    // Equal floats can differ in their bits, and the first is wanted.
    const Lines lines = is_float(dtype) ? call.in_flat_order() : call.in_memory_order();
    find_extreme(op, lines, call.missing(), result);
  });
}

Array extreme_position(ReduceOp op, const ReduceCall& call, const std::optional<Array>& out) {
  return call.run(DType::int64, std::nullopt, out, [&](const Array& result) {
    find_position(op, call.in_flat_order(), call.missing(), result);
  });
}

}  // namespace

Array sum(const Array& x, const std::optional<Dims>& axis, std::optional<DType> dtype,
          bool keepdims, const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return ReduceCall(x, axis, keepdims, skip)
      .run_unordered({ReduceOp::sum}, sum_dtype(x.dtype(), dtype, out), Scalar(false), out);
}

Array mean(const Array& x, const std::optional<Dims>& axis, std::optional<DType> dtype,
           bool keepdims, const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  const DType chosen = result_dtype(dtype, out, statistic_dtype(x.dtype()));
  if (!is_float(chosen))
    fail(Status::invalid_argument, "dtype is ", chosen, ", but a mean needs a float");
  const ReduceCall call(x, axis, keepdims, skip);
  const Scalar nan(std::numeric_limits<double>::quiet_NaN());
  return call.run(chosen, nan, out, [&](const Array& result) {
    average(call.in_memory_order(), call.missing(), result);
  });
}

Array min(const Array& x, const std::optional<Dims>& axis, bool keepdims,
          const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return extreme(ReduceOp::min, {x, axis, keepdims, skip}, x.dtype(), out);
}

Array max(const Array& x, const std::optional<Dims>& axis, bool keepdims,
          const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return extreme(ReduceOp::max, {x, axis, keepdims, skip}, x.dtype(), out);
}

Array argmin(const Array& x, const std::optional<Dims>& axis, bool keepdims,
             const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return extreme_position(ReduceOp::argmin, {x, axis, keepdims, skip}, out);
}

Array argmax(const Array& x, const std::optional<Dims>& axis, bool keepdims,
             const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return extreme_position(ReduceOp::argmax, {x, axis, keepdims, skip}, out);
}

Array all(const Array& x, const std::optional<Dims>& axis, bool keepdims,
          const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return ReduceCall(x, axis, keepdims, skip)
      .run_unordered({ReduceOp::all}, DType::boolean, Scalar(true), out);
}

Array any(const Array& x, const std::optional<Dims>& axis, bool keepdims,
          const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return ReduceCall(x, axis, keepdims, skip)
      .run_unordered({ReduceOp::any}, DType::boolean, Scalar(false), out);
}

}  // namespace lx::ops
