// One read. A crew of 1 to 256 threads folds each piece of a line; if a line has several, their
// results are reduced in turn. There are no atomics, so floats are always added in one order.
#include "cuda/backend.h"
#include "cuda/fold.cuh"
#include "cuda/pieces.h"
#include "exec/reduce_rules.h"

namespace lx::cuda {
namespace {

template <class Fold>
struct Reduce {
  Plan plan;
  Fold fold;
  Operand x;
  Operand out;

  __device__ void operator()(int64_t item) const {
    using Element = typename Fold::Element;
    const Seat seat(plan, item);
    const auto state = fold_piece(
        seat, Line<Element>(x, seat.line), fold,
        [&](Element element, int64_t position) { return fold.of(element, seat.line, position); });
    if (!seat.leads()) return;
    const auto result = fold.result(state, seat.line);
    Line<std::remove_const_t<decltype(result)>>(out, seat.line).set(seat.piece, result);
  }
};

/// What becomes of a line's total.
struct Ending {
  bool is_final = false;
  ReduceOp op = ReduceOp::sum;
  int64_t length = 0;
  bool is_signed = false;

  template <class Total>
  __device__ uint64_t bits(Total total) const {
    if (is_final) total += 0;  // a sum starts from +0
    if (op == ReduceOp::all) return total == 0;
    if (op != ReduceOp::mean) return to_bits(total);
    const double sum =
        is_signed ? static_cast<double>(static_cast<int64_t>(total)) : static_cast<double>(total);
    return to_bits(sum / static_cast<double>(length));
  }
};

template <class Total>
struct Totalling {
  Ending ending;

  __device__ static Total nothing() { return -Total{0}; }  // a scan's totals must keep a -0
  __device__ static Total join(Total a, Total b) { return a + b; }
  __device__ uint64_t result(Total total, int64_t /*line*/) const { return ending.bits(total); }
};

template <class T>
struct Sum : Totalling<Total<T>> {
  using Element = T;
  __device__ Total<T> of(T element, int64_t /*line*/, int64_t /*position*/) const {
    return static_cast<Total<T>>(widen(element));
  }
};

template <class K>
struct Count : Totalling<uint64_t> {
  using Element = K;
  Match wanted;
  Match missing;
  __device__ uint64_t of(K bits, int64_t /*line*/, int64_t /*position*/) const {
    return wanted.holds(bits) && !missing.holds(bits);
  }
};

template <class K, bool floats>
struct LowestKey {
  using Element = K;
  using Key = std::common_type_t<K, uint32_t>;
  Ranking ranking;

  __device__ static Key nothing() { return std::numeric_limits<K>::max(); }
  __device__ static Key join(Key a, Key b) { return a < b ? a : b; }
  __device__ Key of(K bits, int64_t /*line*/, int64_t /*position*/) const {
    return ranking.key<floats>(bits);
  }
  __device__ K result(Key key, int64_t /*line*/) const { return static_cast<K>(key); }
};

enum class Answer : uint8_t { candidate, position, element };

/// With `of_candidates`, what is read is the position that won each piece of `source`.
template <class K, bool floats, bool of_candidates>
struct Extreme {
  using Element = std::conditional_t<of_candidates, int64_t, K>;
  struct Best {
    uint64_t key;
    int64_t position;
  };
  Ranking ranking;
  Answer answer;
  Operand source;

  __device__ static Best nothing() { return {UINT64_MAX, INT64_MAX}; }
  __device__ static Best join(Best a, Best b) {
    return b.key < a.key || (b.key == a.key && b.position < a.position) ? b : a;
  }

  __device__ Best of(Element element, int64_t line, int64_t position) const {
    if constexpr (of_candidates) {
      return {ranking.key<floats>(Line<K>(source, line).get(element)), element};
    } else {
      return {ranking.key<floats>(element), position};
    }
  }

  /// An element comes in the low bytes, and is narrowed as it is stored.
  __device__ uint64_t result(Best best, int64_t line) const {
    if (answer == Answer::element) return Line<K>(source, line).get(best.position);
    const bool all_missing = ranking.has_missing() && best.key == std::numeric_limits<K>::max();
    return answer == Answer::position && all_missing ? -1 : best.position;
  }
};

/// Calls `stage(plan, input, output, is_first, is_last)` until each line is down to one result.
template <class Stage>
void in_stages(const Gpu& gpu, const Batch& batch, int64_t length, const Operand& x,
               DType partial_dtype, const Operand& out, const Stage& stage, bool is_first = true) {
  const Plan plan = batch.plan_few_pieces(gpu, length, x.seen_bytes);
  if (plan.pieces == 1) return stage(plan, x, out, is_first, true);
  const DeviceBuffer<uint64_t> buffer(gpu, plan.lines * plan.pieces);
  const Operand partials = Operand::matrix(buffer.data(), partial_dtype, plan.pieces);
  stage(plan, x, partials, is_first, false);
  in_stages(gpu, Batch(plan.lines), plan.pieces, partials, partial_dtype, out, stage, false);
}

void sum_stage(const Gpu& gpu, const Plan& plan, const Operand& x, const Operand& out,
               Ending ending) {
  with_type(x.as, [&]<class T>(T) { launch(gpu, Reduce<Sum<T>>{plan, {{ending}}, x, out}); });
}

void reduce_to_totals(const Gpu& gpu, ReduceOp op, const Lines& x, Missing missing,
                      const Array& out) {
  const Batch batch(x);
  const bool counts = op != ReduceOp::sum && op != ReduceOp::mean;
  const DType reads = counts ? x.dtype() : summed_as(op, x.dtype(), out.dtype());
  const DType totals = counts ? DType::uint64 : total_dtype(reads);
  const Ending ending{true, op, x.length(), kind_of(reads) == Kind::signed_integer};
  in_stages(gpu, batch, x.length(),
            batch.operand(x, reads).blanking(counts ? std::nullopt : missing), totals,
            batch.operand({out, 0}, op == ReduceOp::mean ? DType::float64 : totals),
            [&](const Plan& plan, const Operand& input, const Operand& output, bool is_first,
                bool is_last) {
              const Ending now = is_last ? ending : Ending{};
              if (!counts || !is_first) return sum_stage(gpu, plan, input, output, now);
              with_bits(reads, [&]<class K>(K) {
                const Count<K> fold{{now}, counted_by(op, reads), Match::equal_to(missing, reads)};
                launch(gpu, Reduce<Count<K>>{plan, fold, input, output});
              });
            });
}

void reduce_to_extremes(const Gpu& gpu, ReduceOp op, const Lines& x, Missing missing,
                        const Array& out) {
  const Batch batch(x);
  const Ranking ranking(x.dtype(), preference_of(op), missing);
  const Operand source = batch.operand(x, ranked_as(x.dtype()));
  const Answer answer =
      op == ReduceOp::min || op == ReduceOp::max ? Answer::element : Answer::position;
  Operand results = batch.operand({out, 0}, DType::uint64);
  results.dtype = bits_dtype(out.dtype());
  in_stages(gpu, batch, x.length(), source, DType::int64, results,
            [&](const Plan& plan, const Operand& input, const Operand& output, bool is_first,
                bool is_last) {
              const Answer now = is_last ? answer : Answer::candidate;
              with_key_type(source.as, [&]<class K, bool floats>(KeyType<K, floats>) {
                if (is_first) {
                  launch(gpu, Reduce<Extreme<K, floats, false>>{
                                  plan, {ranking, now, source}, input, output});
                } else {
                  launch(gpu, Reduce<Extreme<K, floats, true>>{
                                  plan, {ranking, now, source}, input, output});
                }
              });
            });
}

}  // namespace

void sum_pieces(const Gpu& gpu, const Plan& plan, const Operand& x, const Operand& out) {
  sum_stage(gpu, plan, x, out, {});
}

void rank_pieces(const Gpu& gpu, const Plan& plan, const Operand& x, const Ranking& ranking,
                 const Operand& out) {
  with_key_type(x.as, [&]<class K, bool floats>(KeyType<K, floats>) {
    launch(gpu, Reduce<LowestKey<K, floats>>{plan, {ranking}, x, out});
  });
}

void CudaBackend::reduce(ReduceOp op, const Lines& x, Missing missing, const Array& out) const {
  const bool extreme = op == ReduceOp::min || op == ReduceOp::max || op == ReduceOp::argmin ||
                       op == ReduceOp::argmax;
  (extreme ? reduce_to_extremes : reduce_to_totals)(gpu_, op, x, missing, out);
}

}  // namespace lx::cuda
