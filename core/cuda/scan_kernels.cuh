// The skeleton of a pass of a scan. A thread group goes through its piece in steps, with a run of
// neighbours in each thread's registers. A pass has an `Element`, a run `length`, a `State` that it
// carries from step to step, and these, which every thread of the block calls:
//
//   State carry = pass.start(coord);
//   carry = pass.step(coord, carry, run, count);  // if it `writes`, it leaves its results in `run`
//   pass.finish(coord, carry);
#pragma once

#include "cuda/one_of.cuh"
#include "cuda/stream.cuh"

namespace lx::cuda {

/// It loads each run before it works on the one before, if there are registers for that.
template <class Pass>
struct PlainScan {
  using T = typename Pass::Element;
  static constexpr Occupancy occupancy = Occupancy::medium;

  Plan plan;
  Pass pass;
  PlainLines<T> x;
  PlainLines<T> out;

  __device__ void operator()(int64_t item) const {
    constexpr int n = Pass::length;
    constexpr bool looks_ahead = sizeof(Packet<T, n>) <= 32;
    const ThreadCoord coord(plan, item);
    const int spacing = coord.group_size() * n;
    const auto run_at = [&](int place) {
      return x.template load<n>(coord.line, coord.first + place, coord.piece_length() - place);
    };
    auto carry = pass.start(coord);
    Packet<T, n> next;
    if (looks_ahead) next = run_at(coord.slot * n);
#pragma unroll 1
    for (int done = 0; done < static_cast<int>(plan.piece_length); done += spacing) {
      const int place = done + coord.slot * n;
      const int count = coord.piece_length() - place;
      Packet<T, n> run = looks_ahead ? std::exchange(next, run_at(place + spacing)) : run_at(place);
      carry = pass.step(coord, carry, run, count);
      if (Pass::writes) out.store(coord.line, coord.first + place, count, run);
    }
    pass.finish(coord, carry);
  }
};

/// `Passes` is a variant. The bytecode has a run's quads at a time, and no more.
template <class Passes>
struct InterpretedScan {
  static constexpr Occupancy occupancy = Occupancy::medium;

  Plan plan;
  Passes chosen;
  bool writes;
  InterpretedLines<Repertoire::common> lines;

  __forceinline__ __device__ void operator()(int64_t item) const {
    lines.prepare();
    const ThreadCoord coord(plan, item);
    const int length = lines.code.quads * quad_items;
    StateOfChoice<Passes> carry;
    with_choice(chosen, [&](const auto& pass) { carry.set(pass.start(coord)); });
#pragma unroll 1
    for (int done = 0; done < static_cast<int>(plan.piece_length);
         done += coord.group_size() * length) {
      const int place = done + coord.slot * length;
      const Strip strip{coord.line, coord.first + place, coord.piece_length() - place, quad_items};
      if (strip.count > 0) lines.evaluate(strip);
      with_choice(chosen, [&](const auto& pass) {
        carry.set(step(coord, pass, carry.get(pass), strip.count));
      });
      if (writes && strip.count > 0) lines.store(strip);
    }
    with_choice(chosen, [&](const auto& pass) { pass.finish(coord, carry.get(pass)); });
  }

  template <class Pass, class State>
  __forceinline__ __device__ State step(const ThreadCoord& coord, const Pass& pass, State carry,
                                        int count) const {
    using T = typename Pass::Element;
    Packet<T, Pass::length> run;
#pragma unroll
    for (int at = 0; at < Pass::length; at += quad_items) {
      const Quad<T> elements = lines.template get<T>(at / quad_items);
#pragma unroll
      for (int i = 0; i < quad_items; ++i) run.set(at + i, elements[i]);
    }
    carry = pass.step(coord, carry, run, count);
#pragma unroll
    for (int at = 0; at < Pass::length && Pass::writes; at += quad_items)
      lines.set(at / quad_items, [&](int i) { return run[at + i]; });
    return carry;
  }
};

/// The run that the interpreter can always give, and that fills the bus with 32-bit elements.
inline constexpr int usual_run = 2 * quad_items;

/// `Passes` are those that share the interpreter's kernel with this one.
template <class Passes, bool has_plain_kernel, class Pass>
void run_pass(const Gpu& gpu, const Plan& plan, const Pass& pass, const Input& x,
              const Operand& out) {
  using T = typename Pass::Element;
  if constexpr (has_plain_kernel) {
    if (x.plain() && out.is_plain_matrix() && out.stored_bytes == sizeof(T))
      return launch(gpu,
                    PlainScan<Pass>{plan, pass, PlainLines<T>(*x.plain()), PlainLines<T>(out)});
  }
  constexpr int quads = Pass::length / quad_items;
  Bytecode code = assemble_for_consumer(x, &out, quads);
  code.quads = quads;
  launch(gpu, InterpretedScan<Passes>{plan, pass, Pass::writes, {code}});
}

}  // namespace lx::cuda
