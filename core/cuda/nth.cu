// Long lines take a radix select for every four ranks. Short ones are sorted within a block.
#include "cuda/backend.h"
#include "cuda/block_sort.h"
#include "cuda/radix_select.cuh"
#include "math/key_element.h"

namespace lx::cuda {
namespace {

constexpr int ways = 4;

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
  if (x.length() <= longest_block_sort(gpu_)) {
    SortJob job{source, codec, x.length(), out.length()};
    job.values = target;
    return select_in_blocks(gpu_, batch.lines(), job, wanted);
  }
  with_key_type(dtype, [&]<class K, bool floats>(KeyType<K, floats>) {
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
