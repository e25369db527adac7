// The one skeleton of every reduction. A thread group folds each piece of a line into a state; if a
// line has several, one more group combines them in order. math/reduction.h says what a fold is.
// There are no atomics, so floats are always added in one order.
#pragma once

#include "cuda/one_of.cuh"
#include "cuda/stream.cuh"

namespace lx::cuda {

/// Every thread of the block must call this.
template <class Fold, class State>
__device__ auto scan_thread_group(const ThreadCoord& coord, const Fold& fold, State own) {
  return coord.scan(own, fold.identity(), [&](State a, State b) { return fold.combine(a, b); });
}

template <class Fold>
using ResultOf = decltype(std::declval<Fold>().finalize(typename Fold::State{}));

template <class Fold>
concept Absorbing = Fold::absorbs_packets;

/// A fold whose state has a place in the piece, until `placed_after` makes that one on the line.
template <class Fold>
concept Positional = Fold::is_positional;

/// The state after some more elements, which begin at `place` in their piece. An `Absorbing`
/// fold can do better than to take them one by one.
template <class Fold, class State, class T, int N>
__device__ State absorb(const Fold& fold, State state, const Packet<T, N>& elements,
                        [[maybe_unused]] int place) {
  if constexpr (Absorbing<Fold>) {
    return fold.absorb(state, elements, place);
  } else {
#pragma unroll
    for (int i = 0; i < N; ++i) state = fold.combine(state, fold.lift(widen(elements[i])));
    return state;
  }
}

/// Where the state of each piece goes, or if `states` is null its result, to a line of `out`, which
/// is seen as 64 bits.
struct PieceOutput {
  void* states;
  Operand out;

  /// For a group's leader. It writes the state, or else gives the bits for `write_result`.
  template <class Fold, class State>
  __device__ uint64_t finish(const ThreadCoord& coord, int64_t pieces, const Fold& fold,
                             State state) const {
    if constexpr (Positional<Fold>) state = fold.placed_after(coord.first, state);
    if (!states) return to_bits(fold.finalize(state));
    static_cast<State*>(states)[coord.line * pieces + coord.piece] = state;
    return 0;
  }

  __device__ void write_result(const ThreadCoord& coord, uint64_t bits) const {
    if (!states) Line<uint64_t>(out, coord.line).set(coord.piece, bits);
  }
};

template <class T, class Fold>
struct PlainFold {
  static constexpr Occupancy occupancy = Occupancy::high;

  Plan plan;
  Fold fold;
  PlainLines<T> x;
  PieceOutput output;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    auto state = fold.identity();
    x.for_each_packet(coord, [&](const auto& elements, int place) {
      state = absorb(fold, state, elements, place);
    });
    state = scan_thread_group(coord, fold, state).total;
    if (coord.leads()) output.write_result(coord, output.finish(coord, plan.pieces, fold, state));
  }
};

/// A fold, and the elements that the interpreter gives it.
template <class T, class Fold>
struct FoldOf {
  using Element = T;
  using State = typename Fold::State;
  Fold fold;
};

/// `Folds` is a variant of `FoldOf`s.
template <class Folds, Repertoire repertoire = Repertoire::common>
struct InterpretedFold {
  static constexpr Occupancy occupancy = Occupancy::medium;

  Plan plan;
  Folds chosen;
  InterpretedLines<repertoire> x;
  PieceOutput output;

  __forceinline__ __device__ void operator()(int64_t item) const {
    x.prepare();
    const ThreadCoord coord(plan, item);
    // It waits out of the registers, which the interpreter needs.
    StateOfChoice<Folds>& parked = exchange_area<StateOfChoice<Folds>>()[thread_index()];
    with_choice(chosen, [&](const auto& choice) { parked.set(choice.fold.identity()); });
    for (Strip strip = x.first_strip(coord); strip.count > 0; strip = x.after(strip)) {
      x.evaluate(strip);
      with_choice(chosen, [&]<class Choice>(const Choice& choice) {
        auto state = parked.get(choice);
        x.template for_each_packet<typename Choice::Element>(
            coord, strip, [&](const auto& elements, int place) {
              state = absorb(choice.fold, state, elements, place);
            });
        parked.set(state);
      });
    }
    StateOfChoice<Folds> own = parked;
    __syncthreads();
    with_choice(chosen, [&](const auto& choice) {
      own.set(scan_thread_group(coord, choice.fold, own.get(choice)).total);
    });
    const ThreadCoord same(plan, afresh(item));
    if (!same.leads()) return;
    uint64_t result = 0;
    with_choice(chosen, [&](const auto& choice) {
      result = output.finish(same, plan.pieces, choice.fold, own.get(choice));
    });
    output.write_result(same, result);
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

}  // namespace lx::cuda
