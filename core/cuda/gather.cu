// Gather: the indices are read and the result written in order, and x is read where they point.
#include "cuda/backend.h"
#include "cuda/indices.cuh"

namespace lx::cuda {
namespace {

template <class K>
struct Gather {
  Plan plan;
  Operand x;
  Indices indices;
  Operand out;

  __device__ void operator()(int64_t item) const {
    constexpr int n = sizeof(K) == 8 ? 2 : 4;
    const ThreadCoord coord(plan, item);
    const Line<K> source(x, coord.line);
    const PositionList positions(indices, coord.line);
    const Line<K> target(out, coord.line);
    coord.for_each_run<n>([&](int64_t first, int count) {
      Packet<K, n> packet;
#pragma unroll
      for (int i = 0; i < n; ++i) {
        if (i < count) packet.set(i, source.get(positions[first + i]));
      }
      target.store(first, count, packet);
    });
  }
};

}  // namespace

void CudaBackend::gather(const Lines& x, const Array& indices, const Lines& out) const {
  gather_each(x, {indices, indices.rank()}, out);
}

void CudaBackend::gather_each(const Lines& x, const Lines& indices, const Lines& out) const {
  const Batch batch(out);
  with_bits(x.dtype(), [&]<class K>(K) {
    launch(gpu_,
           Gather<K>{batch.plan(gpu_, out.length(), bytes_of<int64_t>), batch.operand(x, x.dtype()),
                     Indices(batch, indices, x), batch.operand(out, x.dtype())});
  });
}

}  // namespace lx::cuda
