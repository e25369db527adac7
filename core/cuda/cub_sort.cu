// The count is passed as int64_t, since its type decides the width of CUB's offsets. CUB's
// segmented sorts take an int whatever they are given, so we do not use them.
#include "cuda/cub_sort.h"

#include <cub/device/device_radix_sort.cuh>

namespace lx::cuda {

template <class K, class V>
void radix_sort(const Gpu& gpu, TwoBuffers<K>& keys, TwoBuffers<V>& values, int64_t count,
                int bits) {
  const Gpu::Current current(gpu.index());
  cub::DoubleBuffer<K> key_buffers(keys.current, keys.spare);
  cub::DoubleBuffer<V> value_buffers(values.current, values.spare);
  size_t bytes = 0;
  const auto call = [&](void* scratch) {
    // CUB reports the thread's last error as its own. That of the host program is not cleared, as
    // we carry our own runtime, and a fault of the device comes back from every call.
    cudaGetLastError();
    if constexpr (std::is_empty_v<V>) {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, key_buffers, count, 0, bits,
                                            gpu.stream());
    } else {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, value_buffers, count, 0,
                                             bits, gpu.stream());
    }
  };
  check(call(nullptr), "plan a sort");
  const DeviceBuffer<std::byte> scratch(gpu, narrow<int64_t>(bytes));
  check(call(scratch.data()), "sort");
  keys = {key_buffers.Current(), key_buffers.Alternate()};
  values = {value_buffers.Current(), value_buffers.Alternate()};
}

#define LX_SORTS_OF(K)                                                                       \
  template void radix_sort(const Gpu&, TwoBuffers<K>&, TwoBuffers<NoValues>&, int64_t, int); \
  template void radix_sort(const Gpu&, TwoBuffers<K>&, TwoBuffers<uint32_t>&, int64_t, int); \
  template void radix_sort(const Gpu&, TwoBuffers<K>&, TwoBuffers<uint64_t>&, int64_t, int);

LX_SORTS_OF(uint8_t)
LX_SORTS_OF(uint16_t)
LX_SORTS_OF(uint32_t)
LX_SORTS_OF(uint64_t)

}  // namespace lx::cuda
