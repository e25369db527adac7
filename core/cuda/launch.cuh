#pragma once

#include <algorithm>
#include <cstdint>

#include "cuda/gpu.h"

namespace lx::cuda {

__device__ inline int thread_index() { return static_cast<int>(threadIdx.x); }

/// The only place where a block's number is seen. From here on, an item is 64 bits wide.
/// Unless told how many blocks to make room for, ptxas spills registers to fit more.
template <class Kernel>
__global__ void __launch_bounds__(block_threads, 2)
    run_items(const __grid_constant__ Kernel kernel, const int64_t items) {
  for (int64_t item = blockIdx.x; item < items; item += gridDim.x) kernel(item);
}

/// Queues `kernel(item)` for each item, on all the threads of one block. No block may wait for
/// another, and a kernel that uses shared memory must end with a barrier.
template <class Kernel>
void launch(const Gpu& gpu, int64_t items, const Kernel& kernel) {
  static_assert(sizeof(Kernel) <= 4000, "a kernel's parameters may take 4 KiB");
  const Gpu::Current current(gpu.index());
  cudaLaunchConfig_t config{};
  config.gridDim.x = narrow<unsigned>(std::min(items, gpu.limits().grid_blocks));
  config.gridDim.y = config.gridDim.z = 1;
  config.blockDim.x = block_threads;
  config.blockDim.y = config.blockDim.z = 1;
  config.stream = gpu.stream();
  check(cudaLaunchKernelEx(&config, run_items<Kernel>, kernel, items), "launch a kernel");
}

}  // namespace lx::cuda
