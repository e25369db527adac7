// Scatter. Wrapping sums of whole words do not depend on their order, so they are atomic. A line
// with few indices is left to one thread. Otherwise the indices are sorted, stably, into a run for
// each target. One thread deals with a short run, and queues a long one for a warp.
#include "cuda/backend.h"
#include "cuda/cub_sort.h"
#include "cuda/indices.cuh"
#include "cuda/warp_add.cuh"
#include "math/scatter_add.h"
#include "runtime/partition.h"

namespace lx::cuda {
namespace {

/// A sort would cost more than one thread takes for this many.
constexpr int64_t few_indices = 32;
/// Enough to fill a GPU, and few enough to cost little when there is no long run.
constexpr int64_t long_run_blocks = 1024;
constexpr int64_t warps_in_block = block_threads / warp_threads;

struct Replace {};

/// Calls `visit(T{}, Op{})`.
template <class Visitor>
void with_operation(ScatterOp op, DType dtype, const Visitor& visit) {
  if (op == ScatterOp::assign) return with_bits(dtype, [&](auto bits) { visit(bits, Replace{}); });
  with_addition(dtype, op == ScatterOp::saturating_add, visit);
}

struct ScatterOperands {
  Operand values;
  Indices indices;
  Operand x;

  ScatterOperands from_line(int64_t line) const {
    ScatterOperands rest{values.from_line(line), indices, x.from_line(line)};
    rest.indices.lists = indices.lists.from_line(line);
    return rest;
  }
};

template <class K>
struct AddAtomically {
  Plan plan;
  ScatterOperands operands;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    const Line<K> source(operands.values, coord.line);
    const PositionList positions(operands.indices, coord.line);
    const Line<K> target(operands.x, coord.line);
    coord.for_each_run<1>(
        [&](int64_t j, int) { atomicAdd(target.at(positions[j]), source.get(j)); });
  }
};

template <class T, class Op>
struct ScatterInTurn {
  Plan plan;
  ScatterOperands operands;
  int64_t count;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    if (!coord.leads()) return;
    const Line<T> source(operands.values, coord.line);
    const PositionList positions(operands.indices, coord.line);
    const Line<T> line(operands.x, coord.line);
    for (int64_t j = 0; j < count; ++j) {
      const int64_t target = positions[j];
      T value = source.get(j);
      if constexpr (!std::same_as<Op, Replace>) value = combined<Op>(line.get(target), value);
      line.set(target, value);
    }
  }
};

/// Some indices of some lines, from `first` on, each with its number among them. A key counts
/// through all the lines, so a sort keeps each line's keys together.
struct Keys {
  uint64_t* keys;
  uint32_t* numbers;
  int64_t first;
};

/// The runs of equal keys that are left to warps, in no particular order.
struct LongRuns {
  struct Run {
    uint32_t start;
    uint32_t length;
  };

  /// Whether the run that starts at `keys[start]` is one. Its list ends at `keys[end]`.
  __device__ bool include(const uint64_t* keys, int64_t start, int64_t end) const {
    return start + shortest <= end && keys[start + shortest - 1] == keys[start];
  }

  /// Finds the run's length by a galloping search.
  __device__ void push(const uint64_t* keys, int64_t start, int64_t end) const {
    const uint64_t* run = keys + start;
    int64_t known = shortest;
    while (start + 2 * known <= end && run[2 * known - 1] == *run) known *= 2;
    const uint64_t* past =
        std::upper_bound(run + known, run + std::min(2 * known, end - start), *run);
    runs[atomicAdd(count, 1U)] = {static_cast<uint32_t>(start), static_cast<uint32_t>(past - run)};
  }

  int64_t shortest;
  Run* runs;
  uint32_t* count;
};

struct MakeTargetKeys {
  Plan plan;
  Indices indices;
  Keys made;
  uint32_t* long_run_count;

  __device__ void operator()(int64_t item) const {
    if (item == 0 && thread_index() == 0) *long_run_count = 0;
    const ThreadCoord coord(plan, item);
    const PositionList positions(indices, coord.line);
    coord.for_each_run<1>([&](int64_t j, int) {
      const int64_t place = coord.line * plan.length + j;
      made.keys[place] = coord.line * indices.line_length + positions[made.first + j];
      made.numbers[place] = static_cast<uint32_t>(j);
    });
  }
};

template <class T, class Op>
struct ScatterRuns {
  Plan plan;
  ScatterOperands operands;
  Keys sorted;
  bool shared;
  LongRuns long_runs;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    const Line<T> source(operands.values, coord.line);
    const Line<T> line(operands.x, coord.line);
    const int64_t list = shared ? 0 : coord.line;
    const int64_t list_start = list * plan.length;
    const uint64_t* keys = sorted.keys + list_start;
    const auto value = [&](int64_t j) {
      return source.get(sorted.first + sorted.numbers[list_start + j]);
    };
    coord.for_each_run<1>([&](int64_t j, int) {
      const uint64_t key = keys[j];
      const int64_t target = key - list * operands.indices.line_length;
      if constexpr (std::same_as<Op, Replace>) {
        if (j + 1 == plan.length || keys[j + 1] != key) line.set(target, value(j));
      } else if (j == 0 || keys[j - 1] != key) {
        if (long_runs.include(keys, j, plan.length)) {
          // Lines that share a list share its runs too.
          if (coord.line == list)
            long_runs.push(sorted.keys, list_start + j, list_start + plan.length);
          return;
        }
        T sum = line.get(target);
        for (; j < plan.length && keys[j] == key; ++j) sum = combined<Op>(sum, value(j));
        line.set(target, sum);
      }
    });
  }
};

/// Only the device knows how many long runs there are, so a fixed number of warps take turns.
template <class T, class Op>
struct AddLongRuns {
  int64_t blocks;
  ScatterOperands operands;
  Keys sorted;
  int64_t lines_per_list;
  LongRuns long_runs;

  __device__ void operator()(int64_t item) const {
    const int64_t tasks = *long_runs.count * lines_per_list;
    const int64_t warp = item * warps_in_block + thread_index() / warp_threads;
    const bool leads = thread_index() % warp_threads == 0;
    for (int64_t task = warp; task < tasks; task += blocks * warps_in_block) {
      // Neighbouring warps take neighbouring lines, whose values may share a sector.
      const LongRuns::Run run = long_runs.runs[task / lines_per_list];
      const auto key = static_cast<int64_t>(sorted.keys[run.start]);
      const int64_t line = key / operands.indices.line_length + task % lines_per_list;
      const int64_t target = key % operands.indices.line_length;
      const Line<T> x(operands.x, line);
      const T before = leads ? x.get(target) : T{};
      const T sum = warp_add<Op>(before, operands.values, line, sorted.first,
                                 sorted.numbers + run.start, run.length);
      if (leads) x.set(target, sum);
    }
  }
};

template <class T, class Op>
void scatter_sorted(const Gpu& gpu, const Batch& batch, const ScatterOperands& all, int64_t count) {
  const bool shared = all.indices.are_shared();
  const int64_t most_keys = std::min<int64_t>(gpu.limits().batch_items, UINT32_MAX);
  const Partition pieces(count, most_keys);
  const Partition groups(batch.lines(), shared ? batch.lines() : most_keys / pieces.size());
  const int64_t capacity = (shared ? 1 : groups.size()) * pieces.size();
  const SortBuffers<uint64_t> key_buffers(gpu, capacity);
  const SortBuffers<uint32_t> number_buffers(gpu, capacity);
  const DeviceBuffer<uint32_t> long_run_count(gpu, 1);
  // Where lines lie side by side, a thread for each already keeps a warp busy.
  const int64_t long_run = 16 * std::min<int64_t>(shared ? batch.side_by_side() : 1, 16);
  for (const Span lines : groups) {
    const ScatterOperands operands = all.from_line(lines.first);
    const int64_t lists = shared ? 1 : lines.count;
    for (const Span some : pieces) {
      gpu.poll();
      const auto plan = [&](int64_t line_count) {
        return batch.first(line_count).plan(gpu, some.count, bytes_of<int64_t>);
      };
      TwoBuffers<uint64_t> keys = key_buffers.get();
      TwoBuffers<uint32_t> numbers = number_buffers.get();
      launch(gpu, MakeTargetKeys{plan(lists),
                                 operands.indices,
                                 {keys.current, numbers.current, some.first},
                                 long_run_count.data()});
      radix_sort(gpu, keys, numbers, lists * some.count,
                 bit_width(lists * all.indices.line_length));
      const Keys sorted{keys.current, numbers.current, some.first};
      // The sort is done with its spare keys, which have room for the queue.
      const LongRuns long_runs{long_run, reinterpret_cast<LongRuns::Run*>(keys.spare),
                               long_run_count.data()};
      launch(gpu, ScatterRuns<T, Op>{plan(lines.count), operands, sorted, shared, long_runs});
      if constexpr (!std::same_as<Op, Replace>) {
        const int64_t most_tasks = some.count / long_run * lines.count;
        const int64_t blocks = std::min(ceil_div(most_tasks, warps_in_block), long_run_blocks);
        if (blocks == 0) continue;
        launch(gpu, blocks,
               AddLongRuns<T, Op>{blocks, operands, sorted, lines.count / lists, long_runs});
      }
    }
  }
}

}  // namespace

void CudaBackend::scatter(ScatterOp op, const Lines& values, const Array& indices,
                          const Lines& x) const {
  scatter_each(op, values, {indices, indices.rank()}, x);
}

void CudaBackend::scatter_each(ScatterOp op, const Lines& values, const Lines& indices,
                               const Lines& x) const {
  const Batch batch(x);
  const int64_t count = values.length();
  const ScatterOperands operands{batch.operand(values, x.dtype()), Indices(batch, indices, x),
                                 batch.operand(x, x.dtype())};
  const int64_t item = x.array.item_bytes();
  if (op == ScatterOp::add && is_integer(x.dtype()) && operands.x.plain && item >= 4) {
    const Plan plan = batch.plan(gpu_, count, bytes_of<int64_t>);
    if (item == 4) return launch(gpu_, AddAtomically<unsigned>{plan, operands});
    return launch(gpu_, AddAtomically<unsigned long long>{plan, operands});
  }
  with_operation(op, x.dtype(), [&]<class T, class Op>(T, Op) {
    if (count > few_indices) return scatter_sorted<T, Op>(gpu_, batch, operands, count);
    launch(gpu_, ScatterInTurn<T, Op>{batch.plan(gpu_, 1, item), operands, count});
  });
}

}  // namespace lx::cuda
