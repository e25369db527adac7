// Elementwise operations: one read of each input, and one write.
#include <array>
#include <utility>
#include <vector>

#include "cuda/backend.h"
#include "cuda/thread_coord.cuh"
#include "math/map_dispatch.h"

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
    start(ThreadCoord(plan, item), std::index_sequence_for<Inputs...>());
  }

  template <size_t... input>
  __device__ void start(const ThreadCoord& coord,
                        std::index_sequence<input...> /*each input*/) const {
    walk(coord, Line<Inputs>(inputs[input], coord.line)...);
  }

  __device__ void walk(const ThreadCoord& coord, const Line<Inputs>&... lines) const {
    const Line<Result> target(out, coord.line);
    coord.for_each_run<n>([&](int64_t first, int count) {
      target.store(first, count, results_of(lines.template load<n>(first, count)...));
    });
  }

  __device__ Packet<Result, n> results_of(const Packet<Inputs, n>&... packets) const {
    Packet<Result, n> results;
#pragma unroll
    for (int i = 0; i < n; ++i) results.set(i, cast<Result>(op(packets[i]...)));
    return results;
  }
};

/// Not inlined, so that the math library is compiled once for each compute type.
template <class T, class... Others>
__attribute__((noinline)) __device__ T evaluate_apart(MapOp op, T x, Others... others) {
  return functions::evaluate(op, x, others...);
}

/// The functions that are not `basic` share a kernel for each arity. A whole grid takes the same
/// branch, so it costs little.
template <bool gives_bool>
struct SharedFunction {
  MapOp op;

  template <class... Ts>
  __device__ auto operator()(Ts... elements) const {
    if constexpr (gives_bool) {
      return functions::holds(op, widen(elements)...);
    } else {
      return evaluate_apart(op, widen(elements)...);
    }
  }
};

template <MapOp op>
auto device_function() {
  if constexpr (traits(op).has(map_traits::basic)) {
    return MapFunction<op>{};
  } else {
    return SharedFunction<traits(op).has(map_traits::gives_bool)>{op};
  }
}

}  // namespace

void CudaBackend::map(MapOp op, std::span<const MapInput> inputs, const Array& out) const {
  std::vector<const Array*> arrays;
  for (const MapInput& input : inputs) arrays.push_back(&input.array);
  const ElementwiseLines lines(out, arrays);
  const DType last = inputs.back().as;
  const Plan plan = lines.plan(gpu_, item_bytes(last));
  const Operand results = lines.operand(out, map_result(op, last));
  const auto run = [&]<class Op, class Result, class... Inputs>(Op function, Result, Inputs...) {
    Map<Op, Result, Inputs...> kernel{plan, function, {}, results};
    for (size_t i = 0; i < inputs.size(); ++i)
      kernel.inputs[i] = lines.operand(inputs[i].array, inputs[i].as);
    launch(gpu_, kernel);
  };
  with_map_types(op, inputs.front().as, last, [&]<MapOp known>(MapFunction<known>, auto... types) {
    run(device_function<known>(), types...);
  });
}

}  // namespace lx::cuda
