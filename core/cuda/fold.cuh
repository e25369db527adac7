// The one skeleton of every reduction. A thread group folds each piece of a line into a state; if a
// line has several, one more group combines them in order. math/reduction.h says what a fold is.
// There are no atomics, so floats are always added in one order.
#pragma once

#include "cuda/thread_coord.cuh"

namespace lx::cuda {

/// Every thread of the block must call this.
template <class Fold, class State>
__device__ auto scan_thread_group(const ThreadCoord& coord, const Fold& fold, State own) {
  return coord.scan(own, fold.identity(), [&](State a, State b) { return fold.combine(a, b); });
}

template <class Fold>
using ResultOf = decltype(std::declval<Fold>().finalize(typename Fold::State{}));

/// A fold whose `lift` also takes the element's position on its line.
template <class Fold>
concept Positional = Fold::is_positional;

/// Gives each thread of a group the state of its piece. Every thread of the block must call this.
template <class T, class Fold>
__device__ auto fold_piece(const ThreadCoord& coord, const Line<T>& line, const Fold& fold) {
  constexpr int n = packet_items<T>;
  const auto lift = [&](T element, [[maybe_unused]] int64_t position) {
    if constexpr (Positional<Fold>) {
      return fold.lift(element, position);
    } else {
      return fold.lift(widen(element));
    }
  };
  auto state = fold.identity();
  coord.for_each_run<n>([&](int64_t first, int count) {
    const auto elements = line.load(first, count);
#pragma unroll
    for (int i = 0; i < n; ++i) {
      if (i < count) state = fold.combine(state, lift(elements[i], first + i));
    }
  });
  return scan_thread_group(coord, fold, state).total;
}

/// Writes the state of each piece, or if `states` is null its result, to a line of `out`.
template <class T, class Fold>
struct FoldPieces {
  Plan plan;
  Fold fold;
  Operand x;
  typename Fold::State* states;
  Operand out;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    const auto state = fold_piece(coord, Line<T>(x, coord.line), fold);
    if (!coord.leads()) return;
    if (states) {
      states[coord.line * plan.pieces + coord.piece] = state;
    } else {
      Line<ResultOf<Fold>>(out, coord.line).set(coord.piece, fold.finalize(state));
    }
  }
};

/// Combines the state of each piece with those before it, with one thread group to a line. If there
/// is an `out`, it gets the result of each line instead.
template <class Fold>
struct CombinePieces {
  using State = typename Fold::State;

  Plan plan;
  Fold fold;
  State* states;
  Operand out;

  __device__ void operator()(int64_t item) const {
    constexpr int run = 16;
    const ThreadCoord coord(plan, item);
    State* line = states + coord.line * plan.length;
    State carry = fold.identity();
    coord.for_each_step<run>([&](int64_t first, int count) {
      State own = fold.identity();
#pragma unroll 1
      for (int i = 0; i < count; ++i) own = fold.combine(own, line[first + i]);
      const auto [before, total] = scan_thread_group(coord, fold, own);
      State running = fold.combine(carry, before);
      carry = fold.combine(carry, total);
      if (out.data) return;
#pragma unroll 1
      for (int i = 0; i < count; ++i)
        line[first + i] = running = fold.combine(running, line[first + i]);
    });
    if (out.data && coord.leads())
      Line<ResultOf<Fold>>(out, coord.line).set(0, fold.finalize(carry));
  }
};

/// The state of each line through each of its pieces, from one read, or instead its result in
/// `out` if that is given. For a plan whose lines have one piece, it does nothing.
template <class T, class Fold, class State = typename Fold::State>
DeviceBuffer<State> running_states(const Gpu& gpu, const Plan& plan, const Fold& fold,
                                   const Operand& x, const Operand& out = {}) {
  if (plan.pieces == 1) return {gpu, 0};
  DeviceBuffer<State> states(gpu, plan.lines * plan.pieces);
  launch(gpu, FoldPieces<T, Fold>{plan, fold, x, states.data(), {}});
  const Plan whole_lines =
      Batch(plan.lines).plan_with_pieces(plan.pieces, plan.pieces, bytes_of<State>);
  launch(gpu, CombinePieces<Fold>{whole_lines, fold, states.data(), out});
  return states;
}

}  // namespace lx::cuda
