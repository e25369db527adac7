// One read. A crew folds each piece of a line into a state; if a line has several, one more crew
// joins them in order.
#include "cuda/backend.h"
#include "cuda/fold.cuh"
#include "exec/products.h"
#include "exec/summaries.h"

namespace lx::cuda {
namespace {

template <class T, class Rule>
void summarize_by(const Gpu& gpu, const Rule& rule, const Lines& x, DType reads, Missing missing,
                  double stand_in, const Array& out) {
  const Batch batch(x);
  const Plan plan = batch.plan_few_pieces(gpu, x.length(), bytes_of<T>);
  const Operand source = batch.operand(x, reads).blanking(missing, stand_in);
  const Operand results =
      batch.operand({out, 0}, dtype_of<decltype(rule.result(rule.nothing()))>());
  if (plan.pieces == 1)
    return launch(gpu, FoldPieces<T, Rule>{plan, rule, source, nullptr, results});
  running_states<T>(gpu, plan, rule, source, results);
}

}  // namespace

void CudaBackend::summarize(const Statistic& statistic, const Lines& x, Missing missing,
                            const Array& out) const {
  if (statistic.kind == Statistic::Kind::product) {
    const DType reads = multiplied_as(x.dtype(), out.dtype());
    return rules::with_factor_type(reads, [&]<class T>(T) {
      summarize_by<T>(gpu_, rules::Product<T>{}, x, reads, missing, 1, out);
    });
  }
  if (statistic.kind == Statistic::Kind::sum) {
    return rules::with_wide_type(x.dtype(), [&]<class T>(T) {
      summarize_by<T>(gpu_, rules::WideSum<T>{statistic.parameter}, x, x.dtype(), missing, 0, out);
    });
  }
  if (statistic.is_spread() && is_long_whole(x.dtype())) {
    return rules::with_long_type(x.dtype(), [&]<class T>(T) {
      summarize_by<T>(gpu_, rules::variance_rule<T>(statistic, x.dtype(), missing), x, x.dtype(),
                      std::nullopt, 0, out);
    });
  }
  rules::with_rule(statistic, x.dtype(), missing, [&]<class T>(const auto& rule, T) {
    summarize_by<T>(gpu_, rule, x, dtype_of<T>(), missing, rule.stand_in(), out);
  });
}

}  // namespace lx::cuda
