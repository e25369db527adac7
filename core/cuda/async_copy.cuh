// Copies from global to shared memory that need no register and do not stall the thread. Before
// sm_80, and on the emulated device, they are ordinary ones.
#pragma once

#include "cuda/line.cuh"

namespace lx::cuda {

/// So many bytes, as one access.
template <int bytes>
using Chunk = std::conditional_t<(bytes < 4), Packet<uint8_t, bytes>, Packet<uint32_t, bytes / 4>>;

template <int bytes>
__device__ void copy_chunk(std::byte* to, const std::byte* from) {
  *reinterpret_cast<Chunk<bytes>*>(to) = *reinterpret_cast<const Chunk<bytes>*>(from);
}

/// Tells the compiler that no write to shared memory can change what is there.
__device__ inline std::byte* in_global_memory(std::byte* address) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}

/// It goes through L1, as neighbouring threads may want the rest of a sector, and other lines a
/// row that is broadcast. CUDA's own `memcpy_async` would not for 16 bytes.
template <int bytes>
__device__ void start_copy(std::byte* to_shared, const std::byte* from_global) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (bytes >= 4) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;"
                 :
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(to_shared))),
                   "l"(__cvta_generic_to_global(from_global)), "n"(bytes)
                 : "memory");
    return;
  }
#endif
  copy_chunk<bytes>(to_shared, from_global);
}

/// For those that this thread has started.
__device__ inline void wait_for_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" : : : "memory");
#endif
}

}  // namespace lx::cuda
