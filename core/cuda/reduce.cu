// One read, by the skeleton of fold.cuh.
#include "cuda/backend.h"
#include "cuda/fold_kernels.cuh"
#include "cuda/pieces.h"

namespace lx::cuda {
namespace {

/// Calls `visit(T{})`. Wrapped sums of 64 bits do not depend on a sign.
template <class Visitor>
void with_term_type(DType dtype, const Visitor& visit) {
  with_type(dtype,
            [&]<class T>(T) { visit(std::conditional_t < sizeof(T) == 8, Unsigned<T>, T > {}); });
}

class Reducer {
 public:
  Reducer(const Gpu& gpu, const Lines& x, Missing missing, const Array& out)
      : gpu_(gpu), x_(x), missing_(missing), out_(out), batch_(x) {}

  void to_sums(ReduceOp op) const {
    if (needs_wide_sum(x_.dtype(), out_.dtype())) {
      return folds::with_wide_type(x_.dtype(), [&]<class T>(T) {
        run<T>(folds::WideSum<T>{divisor_of(op, x_.length())}, blanked(x_.dtype(), 0));
      });
    }
    const DType reads = summed_as(op, x_.dtype(), out_.dtype());
    with_term_type(reads, [&]<class T>(T) {
      run<T>(Sum<Total<T>>{op, x_.length(), kind_of(reads) == Kind::signed_integer},
             blanked(reads, 0),
             results(op == ReduceOp::mean ? DType::float64 : total_dtype(reads)));
    });
  }

  void to_products() const {
    const DType reads = multiplied_as(x_.dtype(), out_.dtype());
    folds::with_factor_type(reads, [&]<class T>(T) {
      run<WholeWord<T>>(folds::Product<WholeWord<T>>{}, blanked(reads, 1));
    });
  }

  void to_counts(ReduceOp op) const {
    const DType dtype = x_.dtype();
    const Count fold{counted_by(op, dtype), Match::equal_to(missing_, dtype), op == ReduceOp::all};
    with_bits(dtype, [&]<class K>(K) { run<K>(fold, elements(dtype)); });
  }

  void to_extremes(ReduceOp op) const {
    const Input x = elements(x_.dtype());
    const Match missing = Match::equal_to(missing_, x_.dtype());
    Operand target = results(DType::uint64);
    target.dtype = bits_dtype(out_.dtype());
    with_type(x_.dtype(), [&]<class T>(T) {
      if constexpr (!std::same_as<T, Bool>) {
        if (x.plain() && !missing_) return run<T>(Extreme<T, false>(op, missing), x, target);
      }
      run<T>(Extreme<Promoted<T>, true>(op, missing), x, target);
    });
  }

  void to_statistics(const Reduction& reduction) const {
    const DType dtype = x_.dtype();
    if (reduction.is_spread() && is_long_whole(dtype)) {
      return folds::with_long_type(dtype, [&]<class T>(T) {
        run<T>(by_packets(folds::variance_fold<T>(reduction, dtype, missing_)), elements(dtype));
      });
    }
    folds::with_fold(reduction, dtype, missing_, [&]<class T>(const auto& fold, T) {
      run<T>(by_packets(fold), blanked(dtype_of<T>(), fold.stand_in()));
    });
  }

 private:
  Input elements(DType as) const { return batch_.input(gpu_, x_, as); }
  Input blanked(DType as, double stand_in) const {
    return elements(as).blanking(missing_, stand_in);
  }
  Operand results(DType as) const { return batch_.operand({out_, 0}, as); }

  template <class T, class Fold>
  void run(const Fold& fold, const Input& source, const Operand& target) const {
    const Plan plan =
        batch_.plan_few_pieces(gpu_, x_.length(), bytes_of<T>, bytes_of<typename Fold::State>);
    if (plan.pieces == 1) return fold_pieces<T>(gpu_, plan, fold, source, {nullptr, target});
    running_states<T>(gpu_, plan, fold, source, target);
  }

  template <class T, class Fold>
  void run(const Fold& fold, const Input& source) const {
    run<T>(fold, source, results(dtype_of<ResultOf<Fold>>()));
  }

  const Gpu& gpu_;
  const Lines& x_;
  Missing missing_;
  const Array& out_;
  Batch batch_;
};

}  // namespace

void sum_pieces(const Gpu& gpu, const Plan& plan, const Input& x, const Operand& out) {
  with_term_type(
      x.as, [&]<class T>(T) { fold_pieces<T>(gpu, plan, Sum<Total<T>>{}, x, {nullptr, out}); });
}

void rank_pieces(const Gpu& gpu, const Plan& plan, const Input& x, const KeyCodec& codec,
                 const Operand& out) {
  with_key_type(x.as, [&]<class K, bool floats>(KeyType<K, floats>) {
    fold_pieces<K>(gpu, plan, LowestKey<K, floats>{codec}, x,
                   {nullptr, out.seen_as(DType::uint64)});
  });
}

void CudaBackend::reduce(const Reduction& reduction, const Lines& x, Missing missing,
                         const Array& out) const {
  const Reducer reducer(gpu_, x, missing, out);
  switch (family_of(reduction.op, missing)) {
    case ReduceFamily::sums:
      return reducer.to_sums(reduction.op);
    case ReduceFamily::products:
      return reducer.to_products();
    case ReduceFamily::counts:
      return reducer.to_counts(reduction.op);
    case ReduceFamily::extremes:
      return reducer.to_extremes(reduction.op);
    case ReduceFamily::statistics:
      return reducer.to_statistics(reduction);
  }
}

}  // namespace lx::cuda
