// Elementwise work: one read of each input, and one write. A copy or a basic function of contiguous
// arrays and constants has a plain kernel. The interpreter takes all else.
#include <array>
#include <utility>

#include "cuda/backend.h"
#include "cuda/evaluate.h"
#include "cuda/stream.cuh"

namespace lx::cuda {
namespace {

/// A contiguous array, or with no data a constant.
struct FlatInput {
  const std::byte* data;
  uint64_t constant;
};

template <class Function, class Result, class... Inputs>
struct PlainMap {
  static constexpr Occupancy occupancy = Occupancy::high;
  static constexpr int n = std::min({packet_items<Inputs>...});
  /// Packets of each input. One input is enough to fill the bus, as the others may be constants.
  static constexpr int in_flight = sizeof...(Inputs) == 1 ? 4 : 2;

  std::array<FlatInput, sizeof...(Inputs)> inputs;
  Result* out;
  int64_t size;
  int64_t piece_length;

  __device__ void operator()(int64_t item) const {
    const int64_t first = item * piece_length;
    const auto length = static_cast<int>(std::min(piece_length, size - first));
    const int whole = length / n * n;
    constexpr auto each_input = std::index_sequence_for<Inputs...>();
#pragma unroll 1
    for (int place = thread_index() * n; place < whole; place += in_flight * block_threads * n)
      map_packets<n, in_flight>(first + place, whole - place, each_input);
    if (thread_index() < length - whole)
      map_packets<1, 1>(first + whole + thread_index(), 1, each_input);
  }

  /// Those of `count` packets, a block's worth apart, that start within `left` elements.
  template <int N, int count, size_t... input>
  __device__ void map_packets(int64_t first, int left,
                              std::index_sequence<input...> /*each input*/) const {
    [&](const auto&... packets) {
#pragma unroll
      for (int p = 0; p < count; ++p) {
        if (p * block_threads * N >= left) continue;
        const auto results = Packet<Result, N>::made(
            [&](int i) { return cast<Result>(Function{}(packets[p][i]...)); });
        reinterpret_cast<Packet<Result, N>*>(out + first)[int64_t{p} * block_threads] = results;
      }
    }(load<Inputs, N, count>(inputs[input], first, left)...);
  }

  template <class T, int N, int count>
  __device__ static std::array<Packet<T, N>, count> load(FlatInput x, int64_t first, int left) {
    std::array<Packet<T, N>, count> packets;
#pragma unroll
    for (int p = 0; p < count; ++p) {
      packets[p] = Packet<T, N>::filled(from_bits<T>(x.constant));
      if (x.data && p * block_threads * N < left)
        packets[p] = reinterpret_cast<const Packet<T, N>*>(
            x.data + first * bytes_of<T>)[int64_t{p} * block_threads];
    }
    return packets;
  }
};

template <Repertoire repertoire>
struct InterpretedMap {
  static constexpr Occupancy occupancy = Occupancy::medium;

  Plan plan;
  InterpretedLines<repertoire> lines;
  PickedPieces picked;

  __forceinline__ __device__ void operator()(int64_t item) const {
    lines.prepare();
    ThreadCoord coord(plan, item);
    int64_t shift = 0;
    if (picked.numbers && coord.piece_length() > 0) {
      const int64_t number = picked.numbers[coord.line * plan.pieces + coord.piece];
      shift = (number - coord.piece) * plan.piece_length;
      coord.first += shift;
      coord.end = std::min(coord.first + plan.piece_length, picked.line_length);
    }
    for (Strip strip = lines.first_strip(coord); strip.count > 0; strip = lines.after(strip)) {
      lines.evaluate(strip);
      lines.store({strip.line, strip.first - shift, strip.count, strip.spacing});
    }
  }
};

/// Three operands of bytes take too many registers.
constexpr bool has_plain_map(MapOp op, int64_t result_bytes) {
  return traits(op).has(map_traits::basic) && (traits(op).arity < 3 || result_bytes > 1);
}

/// None if the step computes something that is not constant.
std::optional<FlatInput> flat_input(const Input& x, int64_t place) {
  const Expression::Step& step = x.steps[place];
  if (step.kind == Expression::Step::Kind::load) {
    const Operand& leaf = x.leaves[step.operands[0]];
    if (leaf.data && !leaf.is_plain_matrix()) return std::nullopt;
    return FlatInput{leaf.data, leaf.constant};
  }
  if (step.kind == Expression::Step::Kind::apply) return std::nullopt;
  const std::optional<FlatInput> source = flat_input(x, step.operands[0]);
  const DType from = x.steps[step.operands[0]].dtype;
  if (!source || from == step.dtype) return source;
  if (source->data) return std::nullopt;
  return FlatInput{nullptr, convert_bits(source->constant, from, step.dtype)};
}

bool try_plain_map(const Gpu& gpu, const Input& x, const Operand& out, int64_t size) {
  const Expression::Step& last = x.steps.back();
  const bool applies = last.kind == Expression::Step::Kind::apply;
  if (!out.is_plain_matrix() || out.dtype != last.dtype) return false;
  if (applies && !has_plain_map(last.op, item_bytes(last.dtype))) return false;
  const std::array itself{std::ssize(x.steps) - 1};
  std::vector<FlatInput> inputs;
  for (const int64_t place : applies ? last.inputs() : itself) {
    const std::optional<FlatInput> input = flat_input(x, place);
    if (!input) return false;
    inputs.push_back(*input);
  }

  const auto run = [&]<class Function, class Result, class... Inputs>(Function, Result, Inputs...) {
    using Kernel = PlainMap<Function, Result, Inputs...>;
    const int64_t piece_length = gpu.limits().piece_bytes / packet_bytes * Kernel::n;
    Kernel kernel{{}, reinterpret_cast<Result*>(out.data), size, piece_length};
    std::ranges::copy(inputs, kernel.inputs.begin());
    launch(gpu, ceil_div(size, piece_length), kernel);
  };
  if (applies) {
    with_map_types(last.op, x.steps[last.inputs().front()].dtype,
                   x.steps[last.inputs().back()].dtype,
                   [&]<MapOp op>(MapFunction<op> function, auto result, auto... types) {
                     if constexpr (has_plain_map(op, sizeof result))
                       run(function, result, types...);
                   });
  } else {
    with_copied_type(last.dtype, [&](auto type) { run(std::identity{}, type, type); });
  }
  return true;
}

bool try_interpreter(const Gpu& gpu, const Plan& plan, const Input& x, const Operand& out,
                     PickedPieces picked = {}) {
  const std::optional<Bytecode> code = assemble(x, &out);
  if (!code) return false;
  if (needs_bulky_functions(x)) {
    launch(gpu, InterpretedMap<Repertoire::all>{plan, {*code}, picked});
  } else {
    launch(gpu, InterpretedMap<Repertoire::common>{plan, {*code}, picked});
  }
  return true;
}

}  // namespace

bool try_evaluate(const Gpu& gpu, const Expression& x, const Array& out) {
  const ElementwiseLines lines(out, x.leaves);
  const Plan plan = lines.plan(gpu, bytes_of<uint32_t>);
  const Input input = lines.input(x);
  const Operand target = lines.operand(out, out.dtype());
  return (plan.lines == 1 && try_plain_map(gpu, input, target, plan.length)) ||
         try_interpreter(gpu, plan, input, target);
}

void evaluate(const Gpu& gpu, const Expression& x, const Array& out) {
  if (!try_evaluate(gpu, x, out))
    fail(Status::internal_error, "one function is too long a program");
}

void evaluate_pieces(const Gpu& gpu, const Plan& plan, const Input& x, const Operand& out,
                     PickedPieces picked) {
  if (!try_interpreter(gpu, plan, x, out, picked))
    evaluate_pieces(gpu, plan, x.stored(), out, picked);
}

void CudaBackend::map(MapOp op, std::span<const MapInput> inputs, const Array& out) const {
  using enum Expression::Step::Kind;
  Expression expression;
  Expression::Step last{apply, map_result(op, inputs.back().as), op};
  for (int64_t i = 0; i < std::ssize(inputs); ++i) {
    expression.leaves.push_back(inputs[i].array);
    expression.steps.push_back({load, inputs[i].array.dtype(), {}, {i}});
    expression.steps.push_back({convert, inputs[i].as, {}, {2 * i}});
    last.operands.at(i) = 2 * i + 1;
  }
  expression.steps.push_back(last);
  evaluate(gpu_, expression, out);
}

}  // namespace lx::cuda
