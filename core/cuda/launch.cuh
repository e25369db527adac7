#pragma once

#include <cstdint>

#include "cuda/gpu.h"
#include "runtime/partition.h"

namespace lx::cuda {

__device__ inline int thread_index() { return static_cast<int>(threadIdx.x); }

/// Of a count by a size. Unsigned division takes fewer instructions and registers.
__device__ inline int64_t quotient(int64_t count, int64_t size) {
  return static_cast<int64_t>(static_cast<uint64_t>(count) / static_cast<uint64_t>(size));
}

/// The compiler cannot tell that this is its argument. So what follows from it is worked out again
/// here, and not kept in registers from before.
__device__ inline int64_t afresh(int64_t value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+l"(value));
#endif
  return value;
}

/// How many blocks an SM is to hold, which caps the registers: at 128, 64 and 40. Unless it is
/// told, ptxas spills some to fit more. A kernel asks for another than `low` with a member
/// `occupancy`.
enum class Occupancy : uint8_t { low = 2, medium = 4, high = 6 };

template <class Kernel>
constexpr int resident_blocks() {
  if constexpr (requires { Kernel::occupancy; }) return static_cast<int>(Kernel::occupancy);
  return static_cast<int>(Occupancy::low);
}

/// The only place where a block's number is seen. From here on, an item is 64 bits wide. With a
/// loop over items, whatever the compiler hoisted out of it would take registers all the way.
template <class Kernel>
__global__ void __launch_bounds__(block_threads, resident_blocks<Kernel>())
    run_item(const __grid_constant__ Kernel kernel, const int64_t first_item) {
  kernel(first_item + blockIdx.x);
}

/// Queues `kernel(item)` for each item, on all the threads of one block. No block may wait for
/// another.
template <class Kernel>
void launch(const Gpu& gpu, int64_t items, const Kernel& kernel) {
  static_assert(sizeof(Kernel) + sizeof(items) <= 4096, "a kernel's parameters may take 4 KiB");
  const Gpu::Current current(gpu.index());
  cudaLaunchConfig_t config{};
  config.gridDim.y = config.gridDim.z = 1;
  config.blockDim.x = block_threads;
  config.blockDim.y = config.blockDim.z = 1;
  config.stream = gpu.stream();
  for (const Span grid : Partition(items, gpu.limits().grid_blocks)) {
    config.gridDim.x = narrow<unsigned>(grid.count);
    check(cudaLaunchKernelEx(&config, run_item<Kernel>, kernel, grid.first), "launch a kernel");
  }
}

}  // namespace lx::cuda
