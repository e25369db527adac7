// Counts take one read: a block counts its piece in shared memory, as far as the bins fit, and adds
// that to the result atomically. Weights are sorted by bin, a batch at a time, and each bin's are
// added in a fixed order, so that floats come out the same on every run.
#include "cuda/backend.h"
#include "cuda/block_counts.cuh"
#include "cuda/cub_sort.h"
#include "cuda/search.cuh"
#include "cuda/thread_coord.cuh"
#include "math/bins.h"
#include "runtime/partition.h"

namespace lx::cuda {
namespace {

constexpr int shared_bins = 8192;
constexpr int64_t weight_stretch = 256;  // the most weights that one thread adds at first

/// The three ways to a bin. Each sees elements as an `Element`, and may give any number for none.
template <class T>
struct ByValue {
  using Element = T;
  uint64_t lowest;

  __device__ uint64_t operator()(T x) const { return static_cast<uint64_t>(x) - lowest; }
};

template <class T>
struct ByArithmetic {
  using Element = T;
  EvenSpacing spacing;
  const T* edges;

  __device__ uint64_t operator()(T x) const {
    const int32_t closest = spacing.closest_edge(x);
    return int64_t{spacing.bin_beside(closest, edges[closest], x)};
  }
};

template <class K, bool floats>
struct BySearch {
  using Element = K;
  Operand edges;
  int64_t count;
  KeyCodec codec;

  __device__ uint64_t operator()(K x) const {
    const Line<K> line(edges, 0);
    const bool is_last = codec.key<floats>(x) == codec.key<floats>(line.get(count - 1));
    return place_in<floats>(line, count, codec, x, true) - 1 - is_last;
  }
};

/// Calls `visit(way to a bin, x as that sees it)`.
template <class Visitor>
void with_binning(const Array& x, const Bins& bins, const Visitor& visit) {
  if (!bins.edges) {
    const DType dtype = ranked_as(x.dtype());
    return with_type(dtype, [&]<class T>(T) {
      if constexpr (std::integral<T>)
        visit(ByValue<T>{static_cast<uint64_t>(bins.lowest)}, Operand::flat(x, dtype));
    });
  }
  const Array& edges = *bins.edges;
  const DType dtype = edges.dtype();
  const Operand elements = Operand::flat(x, dtype);
  if (bins.spacing) {
    const auto visit_as = [&]<class T>(T) {
      visit(ByArithmetic<T>{*bins.spacing, reinterpret_cast<const T*>(edges.data())}, elements);
    };
    return dtype == DType::float32 ? visit_as(float{}) : visit_as(double{});
  }
  with_key_type(dtype, [&]<class K, bool floats>(KeyType<K, floats>) {
    visit(BySearch<K, floats>{Operand::flat(edges, dtype), edges.size(),
                              KeyCodec(dtype, Preference::smallest)},
          elements);
  });
}

template <class Binning>
struct CountBins {
  Plan plan;
  Operand x;
  Binning bin_of;
  int64_t bins;
  Counter* totals;

  __device__ void operator()(int64_t item) const {
    using T = typename Binning::Element;
    __shared__ unsigned local[shared_bins];
    const ThreadCoord coord(plan, item);
    BlockCounts block(local, bins < shared_bins ? static_cast<int>(bins) : shared_bins, totals);
    const Line<T> line(x, 0);
    coord.for_each_run<packet_items<T>>([&](int64_t first, int count) {
      const Packet<T> elements = line.load(first, count);
#pragma unroll
      for (int i = 0; i < packet_items<T>; ++i) {
        if (i >= count) continue;
        const uint64_t bin = bin_of(elements[i]);
        if (bin < static_cast<uint64_t>(bins)) block.add(bin);
      }
    });
    block.finish();
  }
};

/// Elements that are in no bin get the number after the last.
template <class Binning>
struct NumberBins {
  Plan plan;
  Operand x;
  Binning bin_of;
  uint64_t bins;
  int64_t first;
  uint64_t* found;
  uint32_t* numbers;

  __device__ void operator()(int64_t item) const {
    const Line<typename Binning::Element> line(x, 0);
    ThreadCoord(plan, item).for_each_run<1>([&](int64_t j, int) {
      found[j] = std::min(bin_of(line.get(first + j)), bins);
      numbers[j] = static_cast<uint32_t>(j);
    });
  }
};

/// Runs twice on sorted bins: to add up the part of each bin that lies in each stretch, and then to
/// add those subtotals to the result.
template <class T>
struct AddWeights {
  Plan plan;
  Operand weights;
  int64_t first;
  const uint64_t* found;
  const uint32_t* numbers;
  T* subtotals;
  uint64_t bins;
  T* totals;  // null the first time

  __device__ void operator()(int64_t item) const {
    const Line<T> line(weights, 0);
    ThreadCoord(plan, item).for_each_run<1>([&](int64_t j, int) {
      const uint64_t bin = found[j];
      const bool starts = j == 0 || found[j - 1] != bin || (!totals && j % weight_stretch == 0);
      if (!starts || bin == bins) return;
      const int64_t stretch_end = std::min((j / weight_stretch + 1) * weight_stretch, plan.length);
      if (totals) {
        T sum = subtotals[j];
        for (int64_t i = stretch_end; i < plan.length && found[i] == bin; i += weight_stretch)
          sum += subtotals[i];
        totals[bin] += sum;
      } else {
        T sum = 0;
        for (int64_t i = j; i < stretch_end && found[i] == bin; ++i)
          sum += line.get(first + numbers[i]);
        subtotals[j] = sum;
      }
    });
  }
};

template <class T>
void add_weights(const Gpu& gpu, const Array& x, const Bins& bins, const Array& weights,
                 const Array& out) {
  const Partition batches(x.size(), std::min<int64_t>(gpu.limits().batch_items / 16, UINT32_MAX));
  const auto bin_count = static_cast<uint64_t>(out.size());
  const SortBuffers<uint64_t> bin_buffers(gpu, batches.size());
  const SortBuffers<uint32_t> number_buffers(gpu, batches.size());
  const DeviceBuffer<T> subtotals(gpu, batches.size());
  for (const Span some : batches) {
    gpu.poll();
    const Plan plan = Batch(1).plan(gpu, some.count, bytes_of<uint64_t>);
    TwoBuffers<uint64_t> found = bin_buffers.get();
    TwoBuffers<uint32_t> numbers = number_buffers.get();
    with_binning(x, bins, [&]<class Binning>(const Binning& bin_of, const Operand& elements) {
      launch(gpu, NumberBins<Binning>{plan, elements, bin_of, bin_count, some.first, found.current,
                                      numbers.current});
    });
    radix_sort(gpu, found, numbers, some.count, bit_width(out.size()));
    for (T* totals : {static_cast<T*>(nullptr), reinterpret_cast<T*>(out.data())}) {
      launch(gpu,
             AddWeights<T>{plan, Operand::flat(weights, out.dtype()), some.first, found.current,
                           numbers.current, subtotals.data(), bin_count, totals});
    }
  }
}

}  // namespace

void CudaBackend::histogram(const Array& x, const Bins& bins, const Array* weights,
                            const Array& out) const {
  if (weights && is_float(out.dtype())) return add_weights<double>(gpu_, x, bins, *weights, out);
  if (weights) return add_weights<int64_t>(gpu_, x, bins, *weights, out);
  with_binning(x, bins, [&]<class Binning>(const Binning& bin_of, const Operand& elements) {
    launch(gpu_, CountBins<Binning>{Batch(1).plan_whole_blocks(gpu_, x.size(), elements.seen_bytes),
                                    elements, bin_of, out.size(),
                                    reinterpret_cast<Counter*>(out.data())});
  });
}

}  // namespace lx::cuda
