// Repetition with a count for each position. A piece of the result finds its runs by binary search,
// and a packet that lies within one is stored whole.
#include "backend/splice_offsets.h"
#include "cuda/backend.h"
#include "cuda/thread_coord.cuh"

namespace lx::cuda {
namespace {

template <class K>
struct Repeat {
  Plan plan;
  SpliceOffsets ends;
  Operand x;
  int64_t first_source;
  Operand out;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    const Line<K> source(x, coord.line);
    const Line<K> target(out, coord.line);
    const Span runs = ends.runs_over({coord.first, coord.end - coord.first});
    const Span but_last{runs.first, runs.count - 1};
    coord.for_each_run<packet_items<K>>([&](int64_t first, int count) {
      int64_t j = ends.first_from(first + 1, but_last);
      if (ends[j] >= first + count)
        return target.store(first, count, Packet<K>::filled(source.get(first_source + j)));
      for (int64_t at = first; at < first + count; ++at) {
        if (ends[j] <= at) j = ends.first_from(at + 1, but_last);
        target.set(at, source.get(first_source + j));
      }
    });
  }
};

}  // namespace

void CudaBackend::repeat(const Lines& x, int64_t first, const Array& ends, const Lines& out) const {
  const Batch batch(out);
  const DType dtype = out.dtype();
  with_bits(dtype, [&]<class K>(K) {
    launch(gpu_,
           Repeat<K>{batch.plan(gpu_, out.length(), bytes_of<K>), SpliceOffsets({ends, {}}, 0),
                     batch.operand(x, dtype), first, batch.operand(out, dtype)});
  });
}

}  // namespace lx::cuda
