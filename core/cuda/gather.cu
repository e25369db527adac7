// Gather and scatter. Wrapping sums of whole words do not depend on their order, so they are
// atomic. Other scatters sort the indices, stably, and one thread then adds each target's values.
#include "cuda/backend.h"
#include "cuda/cub_sort.h"
#include "cuda/seat.cuh"
#include "exec/cuts.h"
#include "exec/map_types.h"

namespace lx::cuda {
namespace {

struct Indices {
  Operand list;
  int64_t line_length;

  __device__ int64_t position(int64_t j) const {
    const int64_t index = Line<int64_t>(list, 0).get(j);
    return index < 0 ? index + line_length : index;
  }
};

template <class K>
struct Gather {
  Plan plan;
  Operand x;
  Indices indices;
  Operand out;

  __device__ void operator()(int64_t item) const {
    constexpr int n = sizeof(K) == 8 ? 2 : 4;
    const Seat seat(plan, item);
    const Line<K> source(x, seat.line);
    const Line<K> target(out, seat.line);
    seat.for_each_run<n>([&](int64_t first, int count) {
      Packet<K, n> packet;
#pragma unroll
      for (int i = 0; i < n; ++i) {
        if (i < count) packet.set(i, source.get(indices.position(first + i)));
      }
      target.store(first, count, packet);
    });
  }
};

template <class K>
struct AddAtomically {
  Plan plan;
  Operand values;
  Indices indices;
  Operand x;

  __device__ void operator()(int64_t item) const {
    const Seat seat(plan, item);
    const Line<K> source(values, seat.line);
    const Line<K> target(x, seat.line);
    seat.for_each_run<1>(
        [&](int64_t j, int) { atomicAdd(target.at(indices.position(j)), source.get(j)); });
  }
};

struct NumberTargets {
  Plan plan;
  Indices indices;
  int64_t first;
  uint64_t* targets;
  uint32_t* numbers;

  __device__ void operator()(int64_t item) const {
    Seat(plan, item).for_each_run<1>([&](int64_t j, int) {
      targets[j] = indices.position(first + j);
      numbers[j] = static_cast<uint32_t>(j);
    });
  }
};

template <class T, class Op>
struct AddRuns {
  Plan plan;
  Operand values;
  int64_t first;
  const uint64_t* targets;
  const uint32_t* numbers;
  Operand x;

  __device__ void operator()(int64_t item) const {
    const Seat seat(plan, item);
    const Line<T> source(values, seat.line);
    const Line<T> line(x, seat.line);
    seat.for_each_run<1>([&](int64_t j, int) {
      const uint64_t target = targets[j];
      if (j > 0 && targets[j - 1] == target) return;
      T sum = line.get(target);
      for (; j < plan.length && targets[j] == target; ++j)
        sum = cast<T>(Op{}(widen(sum), widen(source.get(first + numbers[j]))));
      line.set(target, sum);
    });
  }
};

}  // namespace

void CudaBackend::gather(const Lines& x, const Array& indices, const Lines& out) const {
  const Batch batch(out);
  with_bits(x.dtype(), [&]<class K>(K) {
    launch(gpu_, Gather<K>{batch.plan(gpu_, out.length(), bytes_of<int64_t>),
                           batch.operand(x, x.dtype()),
                           {Operand::flat(indices, DType::int64), x.length()},
                           batch.operand(out, x.dtype())});
  });
}

void CudaBackend::scatter(ScatterOp op, const Lines& values, const Array& indices,
                          const Lines& x) const {
  const bool saturate = op == ScatterOp::saturating_add;
  const Batch batch(x);
  const Operand source = batch.operand(values, x.dtype());
  const Operand target = batch.operand(x, x.dtype());
  const Indices positions{Operand::flat(indices, DType::int64), x.length()};
  if (!saturate && is_integer(x.dtype()) && target.plain && target.seen_bytes >= 4) {
    const Plan plan = batch.plan(gpu_, values.length(), bytes_of<int64_t>);
    if (target.seen_bytes == 4)
      return launch(gpu_, AddAtomically<unsigned>{plan, source, positions, target});
    return launch(gpu_, AddAtomically<unsigned long long>{plan, source, positions, target});
  }

  const Cuts batches(values.length(), std::min<int64_t>(gpu_.limits().batch_items, UINT32_MAX));
  const SortBuffers<uint64_t> target_buffers(gpu_, batches.size());
  const SortBuffers<uint32_t> number_buffers(gpu_, batches.size());
  for (const Span some : batches) {
    gpu_.poll();
    TwoBuffers<uint64_t> targets = target_buffers.get();
    TwoBuffers<uint32_t> numbers = number_buffers.get();
    launch(gpu_, NumberTargets{Batch(1).plan(gpu_, some.count, bytes_of<int64_t>), positions,
                               some.first, targets.current, numbers.current});
    radix_sort(gpu_, targets, numbers, some.count, bit_width(x.length()));
    const Plan plan = batch.plan(gpu_, some.count, bytes_of<int64_t>);
    with_addition(x.dtype(), saturate, [&]<class T, class Op>(T, Op) {
      launch(gpu_,
             AddRuns<T, Op>{plan, source, some.first, targets.current, numbers.current, target});
    });
  }
}

}  // namespace lx::cuda
