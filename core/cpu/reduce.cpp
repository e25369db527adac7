#include "cpu/backend.h"
#include "cpu/fold.h"
#include "exec/reduce_rules.h"

namespace lx::cpu {
namespace {

Method choose_method(ReduceOp op, const Lines& x, Missing missing, DType result) {
  const DType dtype = x.dtype();
  Question question{.op = op, .length = x.length()};
  switch (op) {
    case ReduceOp::sum:
    case ReduceOp::mean: {
      const DType reads = is_narrow_whole(dtype) ? dtype : unhalved(summed_as(op, dtype, result));
      return {sum_reducer(reads), reads, missing, 0, question};
    }
    case ReduceOp::count:
    case ReduceOp::all:
    case ReduceOp::any:
      question.wanted = counted_by(op, dtype);
      question.missing = Match::equal_to(missing, dtype);
      return {count_reducer(dtype), dtype, std::nullopt, 0, question};
    default: {
      question.ranking = Ranking(dtype, preference_of(op), missing);
      return {extreme_reducer(ranked_as(dtype)), ranked_as(dtype), std::nullopt, 0, question};
    }
  }
}

}  // namespace

void CpuBackend::reduce(ReduceOp op, const Lines& x, Missing missing, const Array& out) const {
  reduce_lines(choose_method(op, x, missing, out.dtype()), x, out);
}

}  // namespace lx::cpu
