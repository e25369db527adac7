// Long lines take a radix select for every four ranks. On short lines a thread takes one rank, and
// halves the range of keys that holds it with each read, which the cache serves.
#include "cuda/backend.h"
#include "cuda/radix_select.cuh"
#include "math/key_element.h"

namespace lx::cuda {
namespace {

constexpr int ways = 4;

template <class K, bool floats>
struct Bisect {
  Plan plan;
  Field field;
  Operand ranks;
  Operand out;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    const Line<K> line(field.x, coord.line);
    coord.for_each_run<1>([&](int64_t j, int) {
      const K key = key_at(line, Line<int64_t>(ranks, coord.line).get(j));
      Line<K>(out, coord.line).set(j, element_with_key<floats>(field.codec, key));
    });
  }

  /// A bound moves to a key that is there, so few distinct keys take few reads.
  __device__ K key_at(const Line<K>& line, int64_t rank) const {
    K lowest = 0;
    K highest = std::numeric_limits<K>::max();
    while (lowest < highest) {
      const auto middle = static_cast<K>(lowest + (highest - lowest) / 2);
      int64_t up_to_middle = 0;
      K below = lowest;
      K above = highest;
      for (int64_t i = 0; i < field.line_length; ++i) {
        const K key = field.codec.key<floats>(line.get(i));
        up_to_middle += key <= middle;
        below = key <= middle && key > below ? key : below;
        above = key > middle && key < above ? key : above;
      }
      if (rank + 1 == up_to_middle) return below;
      if (rank == up_to_middle) return above;
      highest = rank < up_to_middle ? below : highest;
      lowest = rank < up_to_middle ? lowest : above;
    }
    return lowest;
  }
};

template <class K, bool floats>
struct ReportCuts {
  Plan plan;
  KeyCodec codec;
  const Cut* cuts;
  int64_t first;
  Operand out;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    coord.for_each_run<1>([&](int64_t way, int) {
      const auto key = static_cast<K>(cuts[coord.line * ways + way].key);
      Line<K>(out, coord.line).set(first + way, element_with_key<floats>(codec, key));
    });
  }
};

}  // namespace

void CudaBackend::nth(const Lines& x, const KeyCodec& codec, const Lines& ranks,
                      const Lines& out) const {
  const Batch batch(x);
  const DType dtype = ranked_as(x.dtype());
  const Operand source = batch.operand(x, dtype);
  const Operand wanted = batch.operand(ranks, DType::int64);
  const Operand target = batch.operand(out, dtype);
  with_key_type(dtype, [&]<class K, bool floats>(KeyType<K, floats>) {
    if (x.length() <= digit_bins / 2) {
      return launch(gpu_, Bisect<K, floats>{batch.plan_with_pieces(out.length(), 1, bytes_of<K>),
                                            {source, codec, x.length()},
                                            wanted,
                                            target});
    }
    const Partition batches(batch.lines(), gpu_.limits().batch_items / 4 / ways / digit_bins);
    const CutFinder<ways> finder(gpu_, batches.size());
    for (const Span lines : batches) {
      const Batch some(lines.count);
      const Plan plan = some.plan_whole_blocks(gpu_, x.length(), bytes_of<K>);
      const Field field{source.from_line(lines.first), codec, x.length()};
      for (const Span which : Partition(out.length(), ways)) {
        gpu_.poll();
        const Cut* cuts = finder.find<K, floats>(plan, field, wanted.from_line(lines.first), which);
        launch(gpu_, ReportCuts<K, floats>{some.plan(gpu_, which.count, bytes_of<K>), codec, cuts,
                                           which.first, target.from_line(lines.first)});
      }
    }
  });
}

}  // namespace lx::cuda
