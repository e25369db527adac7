// Running sums and products of floats: two reads and a write, and no block waits for another.
//
// A thread's run, a warp, a step, a piece and a group of pieces are each scanned on their own, and
// the last result before each, its base, is then joined to its results. Rounding keeps order, so a
// total never moves against the sign of its element, and a zero leaves it as it is. That would not
// hold if the bases were joined to each other first.
#include "cuda/float_scan.h"

#include <cmath>

#include "cuda/scan_kernels.cuh"
#include "math/product_fold.h"
#include "math/running_totals.h"

namespace lx::cuda {
namespace {

/// Besides the members of any fold, these have `extend`: a `combine` that may only be repeated a
/// few dozen times.
template <class T>
struct FloatSum {
  using State = double;

  /// -0 is the float that changes no sum, not even that of a lone -0.
  __device__ static State identity() { return -0.0; }
  __device__ static State lift(T term) { return term; }
  __device__ static State combine(State a, State b) { return a + b; }
  __device__ static State extend(State a, State b) { return a + b; }
  __device__ static double finalize(State sum) { return sum; }
};

/// Huge terms are scaled down and added apart, so that no part of a line overflows on its own.
template <>
struct FloatSum<double> {
  struct State {
    double ordinary;
    double huge;
  };
  static constexpr double scale = 0x1p64;

  __device__ static State identity() { return {-0.0, -0.0}; }
  __device__ static State lift(double term) {
    return std::abs(term) < huge_term ? State{term, -0.0} : State{-0.0, term * (1 / scale)};
  }
  __device__ static State combine(State a, State b) {
    return {a.ordinary + b.ordinary, a.huge + b.huge};
  }
  __device__ static State extend(State a, State b) { return combine(a, b); }
  __device__ static double finalize(State sum) { return std::fma(sum.huge, scale, sum.ordinary); }
};

template <class T>
struct Product : folds::Product<T> {
  __device__ static folds::Scaled extend(folds::Scaled a, folds::Scaled b) { return a.times(b); }
};

/// The running states of a thread's neighbouring elements, in its registers.
template <class T, class Fold>
class Run {
 public:
  using State = typename Fold::State;
  static constexpr int length = 64 / sizeof(State);

  __device__ Run(const Packet<T, length>& held, int count) {
    State running = Fold::identity();
#pragma unroll
    for (int i = 0; i < length; ++i) {
      if (i < count) running = Fold::extend(running, Fold::lift(held[i]));
      states_[i] = running;
    }
  }

  __device__ void put_after(State base) {
#pragma unroll
    for (State& state : states_) state = Fold::extend(base, state);
  }

  /// Puts the run after those of the thread group's earlier slots, and returns the total of them
  /// all.
  __device__ State scan_thread_group(const ThreadCoord& coord) {
    return coord.scan_by_levels(
        states_[length - 1], Fold::identity(), [](State a, State b) { return Fold::combine(a, b); },
        [&](State base) { put_after(base); });
  }

  __device__ Packet<T, length> results() const {
    return Packet<T, length>::made(
        [&](int i) { return static_cast<T>(Fold::finalize(states_[i])); });
  }

 private:
  State states_[length];
};

/// A plan has up to some 2^14 pieces to a line, too many for one thread to go through in order.
constexpr int64_t group_pieces = 128;

/// One state for each piece but a line's last. At first it is the piece's total. In the end, that
/// of a group's last piece runs from the start of the line, and any other from that of its group.
template <class State>
struct PieceTotals {
  State* states;
  int64_t per_line;

  __device__ State& at(int64_t line, int64_t piece) const {
    return states[line * per_line + piece];
  }
};

template <class T, class Fold>
struct TotalPieces {
  using Element = T;
  using State = typename Fold::State;
  static constexpr int length = Run<T, Fold>::length;
  static constexpr bool writes = false;

  PieceTotals<State> totals;

  __device__ static State start(const ThreadCoord& /*coord*/) { return Fold::identity(); }
  __device__ static State step(const ThreadCoord& coord, State carry,
                               const Packet<T, length>& elements, int count) {
    return Fold::combine(carry, Run<T, Fold>(elements, count).scan_thread_group(coord));
  }
  __device__ void finish(const ThreadCoord& coord, State carry) const {
    if (coord.leads() && coord.piece < totals.per_line) totals.at(coord.line, coord.piece) = carry;
  }
};

/// Each thread scans, in order, some of the totals that end a stretch of `stride` pieces.
template <class Fold>
struct ScanTotals {
  using State = typename Fold::State;

  Plan plan;
  PieceTotals<State> totals;
  int64_t stride;

  __device__ void operator()(int64_t item) const {
    constexpr int in_flight = 8;
    const ThreadCoord coord(plan, item);
    const auto total = [&](int64_t at) { return &totals.at(coord.line, (at + 1) * stride - 1); };
    State running = Fold::identity();
    coord.for_each_run<in_flight>([&](int64_t first, int count) {
      State held[in_flight];
#pragma unroll
      for (int i = 0; i < in_flight; ++i)
        held[i] = i < count ? *total(first + i) : Fold::identity();
#pragma unroll
      for (int i = 0; i < in_flight; ++i) {
        if (i < count) *total(first + i) = running = Fold::combine(running, held[i]);
      }
    });
  }
};

template <class T, class Fold>
struct ScanPieces {
  using Element = T;
  using State = typename Fold::State;
  static constexpr int length = Run<T, Fold>::length;
  static constexpr bool writes = true;

  PieceTotals<State> totals;

  __device__ static State start(const ThreadCoord& /*coord*/) { return Fold::identity(); }

  /// The cache has the bases, which registers could not keep from step to step.
  __device__ State step(const ThreadCoord& coord, State carry, Packet<T, length>& elements,
                        int count) const {
    Run<T, Fold> run(elements, count);
    const State total = run.scan_thread_group(coord);
    run.put_after(carry);
    const int64_t group_start = coord.piece & -group_pieces;
    if (coord.piece > group_start) run.put_after(totals.at(coord.line, coord.piece - 1));
    if (group_start > 0) run.put_after(totals.at(coord.line, group_start - 1));
    elements = run.results();
    return Fold::combine(carry, total);
  }

  __device__ static void finish(const ThreadCoord& /*coord*/, State /*carry*/) {}
};

template <class... Ts>
using PassesOf = std::variant<TotalPieces<Ts, FloatSum<Ts>>..., ScanPieces<Ts, FloatSum<Ts>>...,
                              TotalPieces<Ts, Product<Ts>>..., ScanPieces<Ts, Product<Ts>>...>;
using FloatPasses = PassesOf<float, double>;

Plan thread_per_piece(int64_t lines, int64_t length, int64_t piece_length) {
  return {lines, length, piece_length, ceil_div(length, piece_length), 1, block_threads, false};
}

template <class T, class Fold, class State = typename Fold::State>
void scan_by(const Gpu& gpu, const Plan& plan, const Input& x, const Operand& out) {
  constexpr bool is_sum = std::same_as<Fold, FloatSum<T>>;
  const int64_t count = plan.pieces - 1;
  const DeviceBuffer<State> buffer(gpu, plan.lines * count);
  const PieceTotals<State> totals{buffer.data(), count};
  if (count > 0) run_pass<FloatPasses, is_sum>(gpu, plan, TotalPieces<T, Fold>{totals}, x, out);
  if (count > 1)
    launch(gpu, ScanTotals<Fold>{thread_per_piece(plan.lines, count, group_pieces), totals, 1});
  if (const int64_t groups = count / group_pieces; groups > 1) {
    launch(gpu,
           ScanTotals<Fold>{thread_per_piece(plan.lines, groups, groups), totals, group_pieces});
  }
  run_pass<FloatPasses, is_sum>(gpu, plan, ScanPieces<T, Fold>{totals}, x, out);
}

}  // namespace

void scan_floats(const Gpu& gpu, ScanOp op, const Batch& batch, int64_t length, const Input& x,
                 const Operand& out) {
  const Plan plan = batch.plan_few_pieces(gpu, length, item_bytes(x.as));
  const auto scan = [&]<class T>(T) {
    (op == ScanOp::sum ? scan_by<T, FloatSum<T>> : scan_by<T, Product<T>>)(gpu, plan, x, out);
  };
  x.as == DType::float64 ? scan(double{}) : scan(float{});
}

}  // namespace lx::cuda
