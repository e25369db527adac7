// Insertion and removal, in one read and one write. Both go by positions of the result. A piece
// finds its share of the holes by binary search, and between holes whole packets are copied,
// shifted.
#include "backend/splice_offsets.h"
#include "cuda/backend.h"
#include "cuda/thread_coord.cuh"

namespace lx::cuda {
namespace {

template <class K>
struct Insert {
  Plan plan;
  SpliceOffsets holes;
  Operand x;
  Operand values;
  Operand out;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    const Line<K> kept(x, coord.line);
    const Line<K> added(values, coord.line);
    const Line<K> target(out, coord.line);
    const Span inside = holes.within({coord.first, coord.end - coord.first});
    coord.for_each_run<packet_items<K>>([&](int64_t first, int count) {
      int64_t j = holes.first_from(first, inside);
      if (j == inside.end() || holes[j] >= first + count)
        return target.store(first, count, kept.load(first - j, count));
      for (int64_t at = first; at < first + count; ++at) {
        const bool is_hole = j < inside.end() && holes[j] == at;
        target.set(at, is_hole ? added.get(j++) : kept.get(at - j));
      }
    });
  }
};

/// `seams` says before which position of the result each element was taken out.
template <class K>
struct Remove {
  Plan plan;
  SpliceOffsets seams;
  Operand x;
  Operand out;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    const Line<K> source(x, coord.line);
    const Line<K> target(out, coord.line);
    const int64_t earlier = seams.first_from(coord.first, seams.all());
    const Span inside{earlier, seams.first_from(coord.end, seams.all()) - earlier};
    coord.for_each_run<packet_items<K>>([&](int64_t first, int count) {
      int64_t j = seams.first_from(first + 1, inside);
      if (j == inside.end() || seams[j] >= first + count)
        return target.store(first, count, source.load(first + j, count));
      for (int64_t at = first; at < first + count; ++at) {
        if (j < inside.end() && seams[j] <= at) j = seams.first_from(at + 1, inside);
        target.set(at, source.get(at + j));
      }
    });
  }
};

}  // namespace

void CudaBackend::insert(const Lines& x, const SortedPositions& before, const Lines& values,
                         const Lines& out) const {
  const Batch batch(out);
  const DType dtype = out.dtype();
  with_bits(dtype, [&]<class K>(K) {
    launch(gpu_, Insert<K>{batch.plan(gpu_, out.length(), bytes_of<K>), SpliceOffsets(before, 1),
                           batch.operand(x, dtype), batch.operand(values, dtype),
                           batch.operand(out, dtype)});
  });
}

void CudaBackend::remove(const Lines& x, const SortedPositions& positions, const Lines& out) const {
  const Batch batch(out);
  const DType dtype = out.dtype();
  with_bits(dtype, [&]<class K>(K) {
    launch(gpu_,
           Remove<K>{batch.plan(gpu_, out.length(), bytes_of<K>), SpliceOffsets(positions, -1),
                     batch.operand(x, dtype), batch.operand(out, dtype)});
  });
}

}  // namespace lx::cuda
