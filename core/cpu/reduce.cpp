// Chooses the kernel for a reduction, and the dtype that it reads. fold.cpp runs it.
#include "cpu/backend.h"
#include "cpu/fold.h"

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
  reduce_lines({product_reducer(reads), reads, missing, 1}, x, out);
}

void reduce_to_counts(ReduceOp op, const Lines& x, Missing missing, const Array& out) {
  const DType dtype = x.dtype();
  const ReduceParams params{.op = op,
                            .length = x.length(),
                            .wanted = counted_by(op, dtype),
                            .missing = Match::equal_to(missing, dtype)};
  reduce_lines({.reducer = count_reducer(dtype), .reads = dtype, .params = params}, x, out);
}

void reduce_to_extremes(ReduceOp op, const Lines& x, Missing missing, const Array& out) {
  const DType reads = ranked_as(x.dtype());
  const ReduceParams params{op, x.length(), KeyCodec(x.dtype(), preference_of(op), missing)};
  reduce_lines({.reducer = extreme_reducer(reads), .reads = reads, .params = params}, x, out);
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
    reduce_lines({reducer, statistic_dtype(dtype), missing, stand_in}, x, out);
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
