// Stands in for CUDA's header of this name, with just what the plug-in uses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
#define __device__
#define __forceinline__ inline
#define __global__
#define __grid_constant__
#define __launch_bounds__(threads, blocks)
#define __shared__ static  // blocks run one at a time

struct dim3 {
  unsigned x, y, z;
};

extern dim3 threadIdx, blockIdx, gridDim;

void __syncthreads();
unsigned __shfl_sync(unsigned mask, unsigned value, int lane);
inline int __ffs(int bits) { return __builtin_ffs(bits); }
// NOLINTEND(bugprone-reserved-identifier)

/// Fibers take turns, so only TSan needs to be told that this is atomic.
template <class T>
T atomicAdd(T* address, T value) {
#ifdef LONGAXIS_EMULATED_TSAN
  return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
#else
  return std::exchange(*address, *address + value);
#endif
}

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidConfiguration,
  cudaErrorInvalidDevice,
  cudaErrorInvalidResourceHandle,
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaMemPoolAttr {
  cudaMemPoolAttrReleaseThreshold,
  cudaMemPoolAttrReservedMemCurrent,
  cudaMemPoolAttrUsedMemCurrent
};
enum : unsigned {
  cudaStreamNonBlocking,
  cudaHostAllocDefault,
  cudaEventDisableTiming,
  cudaMemAllocationTypePinned,
  cudaMemLocationTypeDevice,
  cudaMemoryTypeUnregistered,
  cudaMemoryTypeDevice,
  cudaEnableDefault,
};

using cudaStream_t = struct EmulatedStream*;
using cudaMemPool_t = struct EmulatedPool*;
using cudaEvent_t = struct EmulatedEvent*;

struct cudaDeviceProp {
  const char* name;
  size_t totalGlobalMem;
};

struct cudaMemPoolProps {
  unsigned allocType;
  struct {
    unsigned type;
    int id;
  } location;
};

struct cudaPointerAttributes {
  unsigned type;
  int device;
  const void* devicePointer;
};

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  cudaStream_t stream;
};

const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError();
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* index);
cudaError_t cudaSetDevice(int index);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int index);
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** entry, unsigned version,
                                             unsigned flags);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* data);
cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaHostAlloc(void** data, size_t bytes, unsigned flags);
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes);
cudaError_t cudaMallocFromPoolAsync(void** data, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream);
cudaError_t cudaFreeAsync(void* data, cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* data, int value, size_t bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);

namespace emulated {

/// Work runs as late as CUDA allows, which shows up a missing wait or a dangling pointer.
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

/// Whether the bytes lie within one block of the stream's device.
bool holds(cudaStream_t stream, const void* data, size_t bytes);

/// Runs `kernel` on every thread of a grid.
void run_grid(unsigned blocks, unsigned block_threads, const std::function<void()>& kernel);

}  // namespace emulated

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  if (config->gridDim.x == 0 || config->gridDim.x > INT32_MAX) return cudaErrorInvalidConfiguration;
  return emulated::enqueue(config->stream,
                           [=, blocks = config->gridDim.x, threads = config->blockDim.x] {
                             emulated::run_grid(blocks, threads, [&] { kernel(arguments...); });
                           });
}
