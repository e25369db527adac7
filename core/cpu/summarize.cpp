#include "cpu/backend.h"
#include "cpu/fold.h"
#include "exec/reduce_rules.h"
#include "exec/statistic.h"

namespace lx::cpu {

void CpuBackend::summarize(const Statistic& statistic, const Lines& x, Missing missing,
                           const Array& out) const {
  using Kind = Statistic::Kind;
  if (statistic.kind == Kind::product) {
    const DType reads = multiplied_as(x.dtype(), out.dtype());
    return reduce_lines({product_reducer(reads), reads, missing, 1}, x, out);
  }
  if (statistic.kind == Kind::sum) {
    return with_wide_sum(x.dtype(), statistic.parameter, [&](const Reducer& reducer) {
      reduce_lines({reducer, x.dtype(), missing, 0, {.length = x.length()}}, x, out);
    });
  }
  const auto read_as_stored = [&](const Reducer& reducer) {
    reduce_lines({reducer, x.dtype()}, x, out);
  };
  if (statistic.is_spread() && is_integer(x.dtype()) && is_narrow_whole(x.dtype()))
    return with_integer_variance(statistic, x.dtype(), missing, read_as_stored);
  if (statistic.is_spread() && is_long_whole(x.dtype()))
    return with_long_variance(statistic, x.dtype(), missing, read_as_stored);
  with_summary_reducer(statistic, x.dtype(), missing, [&](const Reducer& reducer, double stand_in) {
    reduce_lines({reducer, summarized_as(x.dtype()), missing, stand_in}, x, out);
  });
}

}  // namespace lx::cpu
