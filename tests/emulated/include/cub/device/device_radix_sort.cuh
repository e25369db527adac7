// Stands in for the two CUB calls that the plug-in makes, with a plain counting sort per byte.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace cub {

template <class T>
class DoubleBuffer {
 public:
  DoubleBuffer(T* current, T* alternate) : current_(current), alternate_(alternate) {}
  T* Current() const { return current_; }
  T* Alternate() const { return alternate_; }
  void flip() { std::swap(current_, alternate_); }

 private:
  T* current_;
  T* alternate_;
};

struct DeviceRadixSort {
  template <class K, class V>
  static cudaError_t SortPairs(void* scratch, size_t& scratch_bytes, DoubleBuffer<K>& keys,
                               DoubleBuffer<V>& values, int64_t count, int begin_bit, int end_bit,
                               cudaStream_t stream) {
    using Counts = std::array<int64_t, 256>;
    // As CubDebug does, around each call that CUB makes.
    if (const cudaError_t pending = cudaGetLastError(); pending != cudaSuccess) return pending;
    if (!scratch) {
      scratch_bytes = sizeof(Counts);
      return cudaSuccess;
    }
    if (begin_bit < 0 || end_bit <= begin_bit || end_bit > 8 * int{sizeof(K)})
      return cudaErrorInvalidValue;
    for (int shift = begin_bit; shift < end_bit; shift += 8, keys.flip(), values.flip()) {
      const auto digit = [shift, mask = (1U << std::min(8, end_bit - shift)) - 1](K key) {
        return key >> shift & mask;
      };
      const cudaError_t result = emulated::enqueue(stream, [=] {
        Counts& next = *new (scratch) Counts{};
        for (int64_t i = 0; i < count; ++i) ++next[digit(keys.Current()[i])];
        std::exclusive_scan(next.begin(), next.end(), next.begin(), int64_t{0});
        for (int64_t i = 0; i < count; ++i) {
          const int64_t place = next[digit(keys.Current()[i])]++;
          keys.Alternate()[place] = keys.Current()[i];
          if (values.Current()) values.Alternate()[place] = values.Current()[i];
        }
      });
      if (result != cudaSuccess) return result;
    }
    return cudaSuccess;
  }

  template <class K>
  static cudaError_t SortKeys(void* scratch, size_t& scratch_bytes, DoubleBuffer<K>& keys,
                              int64_t count, int begin_bit, int end_bit, cudaStream_t stream) {
    DoubleBuffer<K> none(nullptr, nullptr);
    return SortPairs(scratch, scratch_bytes, keys, none, count, begin_bit, end_bit, stream);
  }
};

}  // namespace cub
