// Elementwise operations: one read of each input, and one write.
#include <array>
#include <utility>
#include <vector>

#include "cuda/backend.h"
#include "cuda/seat.cuh"
#include "exec/functions.h"
#include "exec/map_types.h"

namespace lx::cuda {
namespace {

template <class Op, class Result, class... Inputs>
struct Map {
  static constexpr int n = std::min({packet_items<Inputs>...});

  Plan plan;
  Op op;
  std::array<Operand, sizeof...(Inputs)> inputs;
  Operand out;

  __device__ void operator()(int64_t item) const {
    start(Seat(plan, item), std::index_sequence_for<Inputs...>());
  }

  template <size_t... input>
  __device__ void start(const Seat& seat, std::index_sequence<input...> /*each input*/) const {
    walk(seat, Line<Inputs>(inputs[input], seat.line)...);
  }

  __device__ void walk(const Seat& seat, const Line<Inputs>&... lines) const {
    const Line<Result> target(out, seat.line);
    seat.for_each_run<n>([&](int64_t first, int count) {
      target.store(first, count, results_of(lines.load(first, count)...));
    });
  }

  __device__ Packet<Result, n> results_of(const Packet<Inputs, n>&... packets) const {
    Packet<Result, n> results;
#pragma unroll
    for (int i = 0; i < n; ++i) results.set(i, cast<Result>(op(widen(packets[i])...)));
    return results;
  }
};

/// Not inlined, so that the math library is compiled once for each compute type.
template <class T, class... Others>
__attribute__((noinline)) __device__ T evaluate_apart(MapOp op, T x, Others... others) {
  return functions::evaluate(op, x, others...);
}

/// The functions of one arity share a kernel. A whole grid takes the same branch, so it costs
/// little.
struct Function {
  MapOp op;

  template <class... Ts>
  __device__ auto operator()(Ts... operands) const {
    if constexpr (sizeof...(Ts) <= 2) {
      return evaluate_apart(op, operands...);
    } else {
      return functions::evaluate(op, operands...);
    }
  }
};

struct FloatTest {
  MapOp op;

  template <class T>
  __device__ bool operator()(T x) const {
    return functions::holds(op, x);
  }
};

/// Calls `visit(functor, result dtype, Result{}, Inputs{}...)`.
template <class Visitor>
void with_function_types(MapOp op, size_t arity, DType dtype, const Visitor& visit) {
  with_type(dtype, [&]<class T>(T x) {
    if constexpr (Floating<T>) {
      if (is_float_test(op)) return visit(FloatTest{op}, DType::boolean, Bool{}, x);
      if (arity == 4) return visit(Function{op}, dtype, x, x, x, x, x);
    }
    if constexpr (!std::same_as<T, Bool>) {
      if (arity == 1) return visit(Function{op}, dtype, x, x);
      if (arity == 2) return visit(Function{op}, dtype, x, x, x);
      if (arity == 3) return visit(Function{op}, dtype, x, x, x, x);
    }
    fail(Status::internal_error, "there is no kernel for ", dtype);
  });
}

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
  const auto run = [&]<class Op, class Result, class... Inputs>(Op functor, DType result, Result,
                                                                Inputs...) {
    Map<Op, Result, Inputs...> kernel{plan, functor, {}, lines.operand(out, result)};
    for (size_t i = 0; i < inputs.size(); ++i) kernel.inputs[i] = input(i);
    launch(gpu_, kernel);
  };
  if (is_function(op)) return with_function_types(op, inputs.size(), last, run);
  with_binary_types(op, inputs.front().as, last,
                    [&](auto functor, auto a, auto b, auto element, DType result) {
                      run(functor, result, element, a, b);
                    });
}

}  // namespace lx::cuda
