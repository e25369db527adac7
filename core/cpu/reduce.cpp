// Chooses the kernel for a reduction, and the dtype that it reads. fold.cpp runs it.
#include <cmath>
#include <cstring>

#include "array/scalar.h"
#include "cpu/backend.h"
#include "cpu/fold.h"
#include "cpu/running_fold.h"
#include "runtime/settings.h"
#include "source/deferred.h"

namespace lx::cpu {
namespace {

void reduce_to_sums(ReduceOp op, const Lines& x, Missing missing, const Array& out) {
  const DType dtype = x.dtype();
  if (needs_wide_sum(dtype, out.dtype())) {
    return with_wide_sum(dtype, divisor_of(op, x.length()), [&](const Reducer& reducer) {
      reduce_lines({reducer, dtype, missing, 0, {.length = x.length()}}, x, out);
    });
  }
  const DType reads = is_narrow_whole(dtype) ? dtype : unhalved(summed_as(op, dtype, out.dtype()));
  reduce_lines({sum_reducer(reads), reads, missing, 0, {.op = op, .length = x.length()}}, x, out);
}

void reduce_to_products(const Lines& x, Missing missing, const Array& out) {
  const DType reads = multiplied_as(x.dtype(), out.dtype());
  reduce_lines({product_reducer(reads), reads, missing, 1, {.length = x.length()}}, x, out);
}

void reduce_to_counts(ReduceOp op, const Lines& x, Missing missing, const Array& out) {
  const DType dtype = x.dtype();
  const bool asks_whether = op == ReduceOp::all || out.dtype() == DType::boolean;
  if (asks_whether && !missing) {
    return with_truth_reducer(op, dtype, [&](const Reducer& reducer) {
      reduce_lines({.reducer = reducer, .reads = dtype, .params = {op, x.length()}}, x, out);
    });
  }
  const ReduceParams params{.op = op,
                            .length = x.length(),
                            .wanted = counted_by(op, dtype),
                            .missing = Match::equal_to(missing, dtype),
                            .asks_whether = asks_whether};
  reduce_lines({.reducer = count_reducer(dtype), .reads = dtype, .params = params}, x, out);
}

/// Whether x is one line, of a column-major matrix whose columns are each worth a fold.
bool has_long_columns(const Lines& x) {
  const Array& matrix = x.array;
  return matrix.rank() == 2 && x.depth == 2 && matrix.shape()[1] > 1 &&
         matrix.axis_order().back() == 0 &&
         matrix.shape()[0] >= settings().chunk_bytes / 8 / matrix.item_bytes();
}

/// Goes in the order of memory, and leaves it to the flat positions to break ties.
void reduce_column_by_column(const ReducePlan& plan, const Lines& x, const Array& out) {
  const Dims& shape = x.array.shape();
  const WorkEstimate estimate(x.array.size());
  Box column{{0, 0}, {shape[0], 1}};
  RunningFold running(plan, column.of(x));
  for (; column.start[1] < shape[1]; ++column.start[1]) running.add(column.of(x), column, shape);
  running.finish(out);
}

/// The order of a line matters to its extreme only if that is a zero or a NaN, whose equals may
/// have other bits. So the order of memory is tried first. False unless `out` is then right.
bool reduce_in_memory_order(const ReducePlan& plan, const Lines& x, const Array& out) {
  const Array& all = x.array;
  if (gives_position(plan.params.op) || x.batch_rank() > 0 || all.rank() < 2 || all.is_deferred())
    return false;
  const Dims order = all.axis_order();
  if (std::ranges::is_sorted(order)) return false;
  reduce_lines(plan, Lines::along(all, order), out);
  uint64_t bits = 0;
  std::memcpy(&bits, out.data(), out.item_bytes());
  return std::abs(Scalar::of_bits(bits, out.dtype()).real()) > 0;
}

void reduce_to_extremes(ReduceOp op, const Lines& x, Missing missing, const Array& out) {
  const DType reads = missing ? ranked_as(x.dtype()) : x.dtype();
  const bool by_boxes = reads_chunks(x.array);
  const bool by_columns = !by_boxes && has_long_columns(x);
  const bool in_order = !by_boxes && !by_columns;
  with_extreme_reducer(op, x.dtype(), missing, in_order, [&](const Reducer& reducer) {
    const ReducePlan plan{.reducer = reducer, .reads = reads, .params = {op, x.length()}};
    if (by_columns) return reduce_column_by_column(plan, x, out);
    if (!reduce_in_memory_order(plan, x, out)) reduce_lines(plan, x, out);
  });
}

void reduce_to_statistics(const Reduction& reduction, const Lines& x, Missing missing,
                          const Array& out) {
  const DType dtype = x.dtype();
  const auto read_as_stored = [&](const Reducer& reducer) {
    reduce_lines({reducer, dtype}, x, out);
  };
  if (reduction.is_spread() && is_integer(dtype) && is_narrow_whole(dtype))
    return with_integer_variance(reduction, dtype, missing, read_as_stored);
  if (reduction.is_spread() && is_long_whole(dtype))
    return with_long_variance(reduction, dtype, missing, read_as_stored);
  with_statistic_reducer(reduction, dtype, missing, [&](const Reducer& reducer, double stand_in) {
    reduce_lines({reducer, statistic_dtype(dtype), missing, stand_in, {.length = x.length()}}, x,
                 out);
  });
}

}  // namespace

void CpuBackend::reduce(const Reduction& reduction, const Lines& x, Missing missing,
                        const Array& out) const {
  switch (family_of(reduction.op, missing)) {
    case ReduceFamily::sums:
      return reduce_to_sums(reduction.op, x, missing, out);
    case ReduceFamily::products:
      return reduce_to_products(x, missing, out);
    case ReduceFamily::counts:
      return reduce_to_counts(reduction.op, x, missing, out);
    case ReduceFamily::extremes:
      return reduce_to_extremes(reduction.op, x, missing, out);
    case ReduceFamily::statistics:
      return reduce_to_statistics(reduction, x, missing, out);
  }
}

}  // namespace lx::cpu
