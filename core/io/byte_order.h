#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "array/dtype.h"

namespace lx::io {

template <std::unsigned_integral K>
K byte_swapped(K bits) {
  if constexpr (sizeof(K) == 8) return __builtin_bswap64(bits);
  if constexpr (sizeof(K) == 4) return __builtin_bswap32(bits);
  if constexpr (sizeof(K) == 2) return __builtin_bswap16(bits);
  return bits;
}

/// Turns big-endian elements into ours. They need not be aligned.
inline void swap_bytes(std::span<std::byte> bytes, DType dtype) {
  with_bits(dtype, [&]<class K>(K) {
    for (size_t at = 0; at + sizeof(K) <= bytes.size(); at += sizeof(K)) {
      K bits = 0;
      std::memcpy(&bits, &bytes[at], sizeof bits);
      bits = byte_swapped(bits);
      std::memcpy(&bytes[at], &bits, sizeof bits);
    }
  });
}

}  // namespace lx::io
