// A binary search to a thread. The first steps of all searches meet the same few elements, which
// stay in the cache.
#include "cuda/search.cuh"

#include "cuda/backend.h"
#include "cuda/thread_coord.cuh"

namespace lx::cuda {
namespace {

template <class K, bool floats>
struct Search {
  Plan plan;
  Operand sorted;
  int64_t length;
  KeyCodec codec;
  Operand values;
  bool after_equals;
  Operand out;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    const Line<K> line(sorted, coord.line);
    const Line<K> sought(values, coord.line);
    const Line<int64_t> places(out, coord.line);
    coord.for_each_run<1>([&](int64_t j, int) {
      places.set(j, place_in<floats>(line, length, codec, sought.get(j), after_equals));
    });
  }
};

}  // namespace

void CudaBackend::search(const Lines& sorted, const Lines& values, bool after_equals,
                         const Lines& out) const {
  const Batch batch(out);
  const DType dtype = sorted.dtype();
  with_key_type(dtype, [&]<class K, bool floats>(KeyType<K, floats>) {
    launch(gpu_,
           Search<K, floats>{batch.plan(gpu_, out.length(), bytes_of<int64_t>),
                             batch.operand(sorted, dtype), sorted.length(),
                             KeyCodec(dtype, Preference::smallest), batch.operand(values, dtype),
                             after_equals, batch.operand(out, DType::int64)});
  });
}

}  // namespace lx::cuda
