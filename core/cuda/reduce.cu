// One read, by the skeleton of fold.cuh.
#include "cuda/backend.h"
#include "cuda/fold.cuh"
#include "cuda/pieces.h"
#include "math/product_fold.h"
#include "math/statistic_folds.h"

namespace lx::cuda {
namespace {

template <class Total>
struct Sum {
  using State = Total;

  /// A mean is of `length` elements, whose wrapped total may be that of signed integers.
  ReduceOp op = ReduceOp::sum;
  int64_t length = 0;
  bool is_signed = false;

  __device__ static State identity() { return 0; }
  __device__ static State lift(auto element) { return static_cast<State>(element); }
  __device__ static State combine(State a, State b) { return a + b; }
  __device__ uint64_t finalize(State total) const {
    if (op != ReduceOp::mean) return to_bits(total);
    const double sum =
        is_signed ? static_cast<double>(static_cast<int64_t>(total)) : static_cast<double>(total);
    return to_bits(sum / static_cast<double>(length));
  }
};

struct Count {
  using State = uint64_t;

  Match wanted;
  Match missing;
  bool wants_none;

  __device__ static State identity() { return 0; }
  __device__ State lift(auto bits) const { return wanted.holds(bits) && !missing.holds(bits); }
  __device__ static State combine(State a, State b) { return a + b; }
  __device__ uint64_t finalize(State count) const { return wants_none ? count == 0 : count; }
};

/// Shuffles move whole 32-bit words.
template <class K>
using Word = std::common_type_t<K, uint32_t>;

template <class K, bool floats>
struct LowestKey {
  using State = Word<K>;

  KeyCodec codec;

  __device__ static State identity() { return std::numeric_limits<K>::max(); }
  __device__ State lift(K bits) const { return codec.key<floats>(bits); }
  __device__ static State combine(State a, State b) { return a < b ? a : b; }
  __device__ static K finalize(State key) { return static_cast<K>(key); }
};

/// The first element with the lowest key.
template <class K, bool floats>
struct Extreme {
  static constexpr bool is_positional = true;
  struct State {
    Word<K> key;
    Word<K> bits;
    int64_t position;
  };

  KeyCodec codec;
  bool gives_position;

  __device__ static State identity() { return {std::numeric_limits<K>::max(), 0, INT64_MAX}; }
  __device__ State lift(K bits, int64_t position) const {
    return {codec.key<floats>(bits), bits, position};
  }
  __device__ static State combine(State a, State b) {
    return b.key < a.key || (b.key == a.key && b.position < a.position) ? b : a;
  }
  /// An element comes in the low bytes, and is narrowed as it is stored.
  __device__ uint64_t finalize(State best) const {
    if (!gives_position) return best.bits;
    const bool all_missing = codec.has_missing() && best.key == std::numeric_limits<K>::max();
    return all_missing ? -1 : best.position;
  }
};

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
    with_type(reads, [&]<class T>(T) {
      run<T>(Sum<Total<T>>{op, x_.length(), kind_of(reads) == Kind::signed_integer},
             blanked(reads, 0),
             results(op == ReduceOp::mean ? DType::float64 : total_dtype(reads)));
    });
  }

  void to_products() const {
    const DType reads = multiplied_as(x_.dtype(), out_.dtype());
    folds::with_factor_type(reads,
                            [&]<class T>(T) { run<T>(folds::Product<T>{}, blanked(reads, 1)); });
  }

  void to_counts(ReduceOp op) const {
    const DType dtype = x_.dtype();
    const Count fold{counted_by(op, dtype), Match::equal_to(missing_, dtype), op == ReduceOp::all};
    with_bits(dtype, [&]<class K>(K) { run<K>(fold, elements(dtype)); });
  }

  void to_extremes(ReduceOp op) const {
    const KeyCodec codec(x_.dtype(), preference_of(op), missing_);
    const DType reads = ranked_as(x_.dtype());
    Operand target = results(DType::uint64);
    target.dtype = bits_dtype(out_.dtype());
    with_key_type(reads, [&]<class K, bool floats>(KeyType<K, floats>) {
      run<K>(Extreme<K, floats>{codec, gives_position(op)}, elements(reads), target);
    });
  }

  void to_statistics(const Reduction& reduction) const {
    const DType dtype = x_.dtype();
    if (reduction.is_spread() && is_long_whole(dtype)) {
      return folds::with_long_type(dtype, [&]<class T>(T) {
        run<T>(folds::variance_fold<T>(reduction, dtype, missing_), elements(dtype));
      });
    }
    folds::with_fold(reduction, dtype, missing_, [&]<class T>(const auto& fold, T) {
      run<T>(fold, blanked(dtype_of<T>(), fold.stand_in()));
    });
  }

 private:
  Operand elements(DType as) const { return batch_.operand(x_, as); }
  Operand blanked(DType as, double stand_in) const {
    return elements(as).blanking(missing_, stand_in);
  }
  Operand results(DType as) const { return batch_.operand({out_, 0}, as); }

  template <class T, class Fold>
  void run(const Fold& fold, const Operand& source, const Operand& target) const {
    const Plan plan =
        batch_.plan_few_pieces(gpu_, x_.length(), bytes_of<T>, bytes_of<typename Fold::State>);
    if (plan.pieces == 1)
      return launch(gpu_, FoldPieces<T, Fold>{plan, fold, source, nullptr, target});
    running_states<T>(gpu_, plan, fold, source, target);
  }

  template <class T, class Fold>
  void run(const Fold& fold, const Operand& source) const {
    run<T>(fold, source, results(dtype_of<ResultOf<Fold>>()));
  }

  const Gpu& gpu_;
  const Lines& x_;
  Missing missing_;
  const Array& out_;
  Batch batch_;
};

}  // namespace

void sum_pieces(const Gpu& gpu, const Plan& plan, const Operand& x, const Operand& out) {
  with_type(x.as, [&]<class T>(T) {
    launch(gpu, FoldPieces<T, Sum<Total<T>>>{plan, {}, x, nullptr, out});
  });
}

void rank_pieces(const Gpu& gpu, const Plan& plan, const Operand& x, const KeyCodec& codec,
                 const Operand& out) {
  with_key_type(x.as, [&]<class K, bool floats>(KeyType<K, floats>) {
    launch(gpu, FoldPieces<K, LowestKey<K, floats>>{plan, {codec}, x, nullptr, out});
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
