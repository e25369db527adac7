// Lines too long for a block: keys are made, sorted by CUB, and turned into results. Many lines are
// sorted together, by key and then, stably, by line. Each key carries its item's number, unless the
// key alone says it all.
#include "cuda/sort.h"

#include "cuda/backend.h"
#include "cuda/block_sort.h"
#include "cuda/cub_sort.h"
#include "cuda/thread_coord.cuh"
#include "runtime/partition.h"

namespace lx::cuda {
namespace {

template <class K, bool floats, class V>
struct MakeKeys {
  Plan plan;
  Operand x;
  KeyCodec codec;
  const int64_t* picks;
  K* keys;
  V* numbers;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    const Line<K> line(x, coord.line);
    coord.for_each_run<1>([&](int64_t j, int) {
      const int64_t number = coord.line * plan.length + j;
      keys[number] = codec.key<floats>(line.get(picks ? picks[number] : j));
      if constexpr (!std::is_empty_v<V>) numbers[number] = static_cast<V>(number);
    });
  }
};

struct MakeLineKeys {
  Plan plan;
  uint32_t length;
  const uint32_t* numbers;
  uint32_t* lines;

  __device__ void operator()(int64_t item) const {
    ThreadCoord(plan, item).for_each_run<1>([&](int64_t i, int) {
      lines[i] = numbers[i] / length;
    });
  }
};

template <class K, bool floats, class V>
struct Report {
  Plan plan;
  SortJob job;
  const K* keys;  // null if a later sort has left them behind
  const V* numbers;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    const int64_t line_start = coord.line * job.length;
    const Line<K> source(job.x, coord.line);
    const Line<K> values(job.values, coord.line);
    const Line<int64_t> indices(job.indices, coord.line);
    const Line<uint8_t> mask(job.mask, coord.line);
    coord.for_each_run<1>([&](int64_t j, int) {
      int64_t position = 0;
      if constexpr (!std::is_empty_v<V>) {
        const auto number = static_cast<int64_t>(numbers[line_start + j]);
        position = job.picks ? job.picks[number] : number - line_start;
      }
      if (job.indices.data) indices.set(j, position);
      if (job.mask.data) mask.set(position, 1);
      if (!job.values.data) return;
      K bits = 0;
      const bool known = keys && job.codec.recover<floats>(keys[line_start + j], bits);
      values.set(j, known ? bits : source.get(position));
    });
  }
};

template <class K, bool floats, class V>
void sort_batches(const Gpu& gpu, const Partition& batches, const SortJob& whole) {
  const int64_t most = batches.size() * whole.length;
  const SortBuffers<K> key_buffers(gpu, most);
  const SortBuffers<V> number_buffers(gpu, most);
  const SortBuffers<uint32_t> line_buffers(gpu, batches.size() > 1 ? most : 0);
  for (const Span lines : batches) {
    gpu.poll();
    const SortJob job = whole.from_line(lines.first);
    const Batch batch(lines.count);
    const int64_t count = lines.count * job.length;
    TwoBuffers<K> keys = key_buffers.get();
    TwoBuffers<V> numbers = number_buffers.get();
    launch(gpu, MakeKeys<K, floats, V>{batch.plan(gpu, job.length, bytes_of<K>), job.x, job.codec,
                                       job.picks, keys.current, numbers.current});
    radix_sort(gpu, keys, numbers, count, std::numeric_limits<K>::digits);
    if constexpr (std::same_as<V, uint32_t>) {
      if (lines.count > 1) {
        TwoBuffers<uint32_t> line_keys = line_buffers.get();
        launch(gpu, MakeLineKeys{Batch(1).plan(gpu, count, 4), narrow<uint32_t>(job.length),
                                 numbers.current, line_keys.current});
        radix_sort(gpu, line_keys, numbers, count, bit_width(lines.count - 1));
        keys.current = nullptr;
      }
    }
    launch(gpu, Report<K, floats, V>{batch.plan(gpu, job.kept, bytes_of<K>), job, keys.current,
                                     numbers.current});
  }
}

}  // namespace

void sort_lines(const Gpu& gpu, int64_t lines, const SortJob& job) {
  if (job.length <= longest_block_sort(gpu)) return sort_in_blocks(gpu, lines, job);
  // 2^32 by default, and less when limits are shrunken, so that tests reach the wide numbers too.
  const int64_t narrow_items = std::min(64 * gpu.limits().batch_items, int64_t{1} << 32);
  const Partition batches(lines, std::min(gpu.limits().batch_items, narrow_items - 1) / job.length);
  const bool only_values =
      batches.size() == 1 && !job.indices.data && !job.mask.data && !job.codec.has_missing();
  with_key_type(job.x.as, [&]<class K, bool floats>(KeyType<K, floats>) {
    if constexpr (!floats) {
      if (only_values) return sort_batches<K, floats, NoValues>(gpu, batches, job);
    }
    if (job.length <= narrow_items) return sort_batches<K, floats, uint32_t>(gpu, batches, job);
    sort_batches<K, floats, uint64_t>(gpu, batches, job);
  });
}

void CudaBackend::sort(const Lines& x, const KeyCodec& codec, const Lines* values,
                       const Lines* indices) const {
  const Batch batch(x);
  const DType dtype = ranked_as(x.dtype());
  SortJob job{batch.operand(x, dtype), codec, x.length(), x.length()};
  if (values) job.values = batch.operand(*values, dtype);
  if (indices) job.indices = batch.operand(*indices, DType::int64);
  sort_lines(gpu_, batch.lines(), job);
}

}  // namespace lx::cuda
