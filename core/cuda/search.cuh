#pragma once

#include "cuda/line.cuh"

namespace lx::cuda {

/// How many elements of a line that rises by `codec` come before a value.
template <bool floats, class K>
__device__ int64_t place_in(const Line<K>& sorted, int64_t length, const KeyCodec& codec, K value,
                            bool after_equals) {
  const K key = codec.key<floats>(value);
  int64_t place = 0;
  while (length > 0) {
    const int64_t step = std::max<int64_t>(length / 2, 1);
    const K probe = codec.key<floats>(sorted.get(place + step - 1));
    if (probe < key || (after_equals && probe == key)) place += step;
    length -= step;
  }
  return place;
}

}  // namespace lx::cuda
