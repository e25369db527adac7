// Folding pieces of lines by a rule, in the sense of exec/summaries.h.
#pragma once

#include "cuda/seat.cuh"

namespace lx::cuda {

/// Every thread of the block must call this.
template <class Rule, class State>
__device__ auto scan_crew(const Seat& seat, const Rule& rule, State own) {
  return seat.scan(own, rule.nothing(), [&](State a, State b) { return rule.join(a, b); });
}

/// Gives each thread of a crew the state of its piece, from `state_of(element, position)`. Every
/// thread of the block must call this.
template <class T, class Rule, class StateOf>
__device__ auto fold_piece(const Seat& seat, const Line<T>& line, const Rule& rule,
                           const StateOf& state_of) {
  constexpr int n = packet_items<T>;
  auto state = rule.nothing();
  seat.for_each_run<n>([&](int64_t first, int count) {
    const auto elements = line.load(first, count);
#pragma unroll
    for (int i = 0; i < n; ++i) {
      if (i < count) state = rule.join(state, state_of(elements[i], first + i));
    }
  });
  return scan_crew(seat, rule, state).total;
}

template <class T, class Rule>
__device__ auto fold_piece(const Seat& seat, const Line<T>& line, const Rule& rule) {
  return fold_piece(seat, line, rule, [&](T element, int64_t) { return rule.of(widen(element)); });
}

/// Writes the state of each piece, or if `states` is null the result of each line, which then has
/// one piece.
template <class T, class Rule>
struct FoldPieces {
  Plan plan;
  Rule rule;
  Operand x;
  typename Rule::State* states;
  Operand out;

  __device__ void operator()(int64_t item) const {
    const Seat seat(plan, item);
    const auto state = fold_piece(seat, Line<T>(x, seat.line), rule);
    if (!seat.leads()) return;
    if (states) {
      states[seat.line * plan.pieces + seat.piece] = state;
    } else {
      Line<uint64_t>(out, seat.line).set(0, to_bits(rule.result(state)));
    }
  }
};

/// Joins to the state of each piece those before it, with one crew to a line. If there is an `out`,
/// it gets the result of each line.
template <class Rule>
struct JoinPieces {
  using State = typename Rule::State;

  Plan plan;
  Rule rule;
  State* states;
  Operand out;

  __device__ void operator()(int64_t item) const {
    constexpr int run = 16;
    const Seat seat(plan, item);
    State* line = states + seat.line * plan.length;
    State carry = rule.nothing();
    seat.for_each_step<run>([&](int64_t first, int count) {
      State own = rule.nothing();
#pragma unroll 1
      for (int i = 0; i < count; ++i) own = rule.join(own, line[first + i]);
      const auto [before, total] = scan_crew(seat, rule, own);
      State running = rule.join(carry, before);
      carry = rule.join(carry, total);
#pragma unroll 1
      for (int i = 0; i < count; ++i)
        line[first + i] = running = rule.join(running, line[first + i]);
    });
    if (out.data && seat.leads())
      Line<uint64_t>(out, seat.line).set(0, to_bits(rule.result(carry)));
  }
};

/// The state of each line through each of its pieces, from one read, and its result in `out` if
/// that is given. For a plan whose lines have one piece, it does nothing.
template <class T, class Rule, class State = typename Rule::State>
DeviceBuffer<State> running_states(const Gpu& gpu, const Plan& plan, const Rule& rule,
                                   const Operand& x, const Operand& out = {}) {
  if (plan.pieces == 1) return {gpu, 0};
  DeviceBuffer<State> states(gpu, plan.lines * plan.pieces);
  launch(gpu, FoldPieces<T, Rule>{plan, rule, x, states.data(), {}});
  const Plan whole_lines =
      Batch(plan.lines).plan_with_pieces(plan.pieces, plan.pieces, bytes_of<State>);
  launch(gpu, JoinPieces<Rule>{whole_lines, rule, states.data(), out});
  return states;
}

}  // namespace lx::cuda
