// Elementwise operations: one read of each input, and one write.
#include <vector>

#include "cuda/backend.h"
#include "cuda/seat.cuh"
#include "exec/map_types.h"

namespace lx::cuda {
namespace {

template <class Op, class A, class B, class Result>
struct Binary {
  Plan plan;
  Operand a;
  Operand b;
  Operand out;

  __device__ void operator()(int64_t item) const {
    constexpr int n = packet_items<A>;
    const Seat seat(plan, item);
    const Line<A> left(a, seat.line);
    const Line<B> right(b, seat.line);
    const Line<Result> target(out, seat.line);
    seat.for_each_run<n>([&](int64_t first, int count) {
      const auto lefts = left.load(first, count);
      const auto rights = right.load(first, count);
      Packet<Result, n> results;
#pragma unroll
      for (int i = 0; i < n; ++i)
        results.set(i, cast<Result>(Op{}(widen(lefts[i]), widen(rights[i]))));
      target.store(first, count, results);
    });
  }
};

template <class K>
struct Choose {
  Plan plan;
  Operand condition;
  Operand a;
  Operand b;
  Operand out;

  __device__ void operator()(int64_t item) const {
    constexpr int n = packet_items<K>;
    const Seat seat(plan, item);
    const Line<uint8_t> conditions(condition, seat.line);
    const Line<K> if_true(a, seat.line);
    const Line<K> if_false(b, seat.line);
    const Line<K> target(out, seat.line);
    seat.for_each_run<n>([&](int64_t first, int count) {
      const auto holds = conditions.load<n>(first, count);
      const auto others = if_false.load(first, count);
      auto results = if_true.load(first, count);
#pragma unroll
      for (int i = 0; i < n; ++i) {
        if (holds[i] == 0) results.set(i, others[i]);
      }
      target.store(first, count, results);
    });
  }
};

}  // namespace

void CudaBackend::map(MapOp op, std::span<const MapInput> inputs, const Array& out) const {
  std::vector<const Array*> arrays;
  for (const MapInput& input : inputs) arrays.push_back(&input.array);
  const ElementwiseLines lines(out, arrays);
  const DType last = inputs.back().as;
  const Plan plan = lines.plan(gpu_, item_bytes(last));
  const auto input = [&](size_t i) { return lines.operand(inputs[i].array, inputs[i].as); };
  if (op == MapOp::where) {
    return with_bits(last, [&]<class K>(K) {
      launch(gpu_, Choose<K>{plan, input(0), input(1), input(2), lines.operand(out, last)});
    });
  }
  with_binary_types(op, inputs.front().as, last,
                    [&]<class Op, class A, class B, class Result>(Op, A, B, Result, DType result) {
                      launch(gpu_, Binary<Op, A, B, Result>{plan, input(0), input(1),
                                                            lines.operand(out, result)});
                    });
}

}  // namespace lx::cuda
