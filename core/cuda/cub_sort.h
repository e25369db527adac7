// Everything that we ask of CUB.
#pragma once

#include <cstdint>
#include <type_traits>

#include "cuda/gpu.h"

namespace lx::cuda {

/// Items in one of two buffers. A sort leaves them in either.
template <class T>
struct TwoBuffers {
  T* current;
  T* spare;
};

struct NoValues {};

/// Stable, by the low `bits` of unsigned keys. Values are NoValues, uint32_t or uint64_t.
template <class K, class V>
void radix_sort(const Gpu& gpu, TwoBuffers<K>& keys, TwoBuffers<V>& values, int64_t count,
                int bits);

/// Owns the two buffers.
template <class T>
class SortBuffers {
 public:
  SortBuffers(const Gpu& gpu, int64_t count)
      : first_(gpu, std::is_empty_v<T> ? 0 : count), second_(gpu, std::is_empty_v<T> ? 0 : count) {}
  TwoBuffers<T> get() const { return {first_.data(), second_.data()}; }

 private:
  DeviceBuffer<T> first_;
  DeviceBuffer<T> second_;
};

}  // namespace lx::cuda
