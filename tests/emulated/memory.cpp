// The CUDA runtime's memory, over the heap.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <span>

#include "runtime.h"

/// Idle memory is only counted. The heap gets each block back when its stream reaches the free.
struct EmulatedPool {
  std::map<const std::byte*, size_t, std::greater<>> blocks;
  size_t used = 0;
  /// Freed by the host, but not yet by the stream.
  size_t freeing = 0;
  /// Taken from the device, whether used or idle.
  size_t reserved = 0;
  size_t release_threshold = 0;

  bool holds(const void* data, size_t bytes) const {
    const auto* first = static_cast<const std::byte*>(data);
    const auto block = blocks.lower_bound(first);
    return block != blocks.end() && first + bytes <= block->first + block->second;
  }

  void trim_to(size_t bytes) { reserved = std::min(reserved, std::max(bytes, used + freeing)); }
};

using namespace emulated;

namespace {

constexpr size_t large_bytes = 1 << 20;
constexpr size_t huge_bytes = size_t{1} << 32;

auto& pools = *new std::array<EmulatedPool, device_count>;

std::span<std::byte> whole_pages(void* data, size_t bytes) {
  const size_t page = getpagesize();
  const size_t lead = -reinterpret_cast<uintptr_t>(data) % page;
  return {static_cast<std::byte*>(data) + lead, (bytes - lead) / page * page};
}

/// Fresh pages take the system many times as long to give as a kernel takes to fill them, so one
/// huge block that has been freed serves again and again.
struct KeptBlock {
  void* data = nullptr;
  size_t bytes = 0;
  bool is_lent = false;
} kept;

void* take_block(size_t bytes) {
  if (kept.data && !kept.is_lent && bytes <= kept.bytes && bytes > kept.bytes / 2) {
    kept.is_lent = true;
    return kept.data;
  }
  void* data = nullptr;
  return posix_memalign(&data, 256, bytes) == 0 ? data : nullptr;
}

void give_back_block(void* data, size_t bytes) {
  explicit_bzero(data, std::min(bytes, large_bytes));  // so that a late reader is wrong
  if (data == kept.data) {
    kept.is_lent = false;
  } else if (bytes >= huge_bytes && bytes > kept.bytes && !kept.is_lent) {
    std::free(std::exchange(kept, {data, bytes}).data);
  } else {
    std::free(data);
  }
}

/// Large blocks give their pages back, which reads as zeros and costs no memory.
void clear(void* data, size_t bytes) {
  auto* first = static_cast<std::byte*>(data);
  const bool gives_back = bytes >= large_bytes && data != kept.data;
  const std::span pages = gives_back ? whole_pages(data, bytes) : std::span(first, 0);
  std::fill(first, pages.data(), std::byte{0});
  if (!pages.empty()) madvise(pages.data(), pages.size(), MADV_DONTNEED);
  std::fill(pages.data() + pages.size(), first + bytes, std::byte{0});
}

}  // namespace

size_t emulated::capacity() {
  const char* given = std::getenv("LONGAXIS_EMULATED_MEMORY");
  return given ? std::strtoull(given, nullptr, 10) : size_t{20} << 30;
}

bool emulated::holds(cudaStream_t stream, const void* data, size_t bytes) {
  const std::lock_guard lock(mutex);
  return pools[resolve(stream).device].holds(data, bytes);
}

void emulated::release_idle_memory(int device) {
  pools[device].trim_to(pools[device].release_threshold);
}

// As on a system with HMM or ATS, memory that CUDA has never seen has a device pointer too.
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* data) {
  return api_call(__func__, [&] {
    *attributes = {cudaMemoryTypeUnregistered, current_device(), data};
    for (int index = 0; index < device_count; ++index) {
      if (pools[index].holds(data, 1)) *attributes = {cudaMemoryTypeDevice, index, data};
    }
    return cudaSuccess;
  });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return api_call(__func__, [&] {
    *total_bytes = capacity();
    *free_bytes = capacity() - pools[current_device()].reserved;
    return cudaSuccess;
  });
}

cudaError_t cudaHostAlloc(void** data, size_t bytes, unsigned /*flags*/) {
  return api_call(__func__, [&] {
    *data = std::malloc(bytes);
    return *data ? cudaSuccess : cudaErrorMemoryAllocation;
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api_call(__func__, [&] {
    *pool = &pools.at(properties->location.id);
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api_call(__func__, [&] {
    if (attribute != cudaMemPoolAttrReleaseThreshold) return cudaErrorInvalidValue;
    pool->release_threshold = *static_cast<const uint64_t*>(value);
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api_call(__func__, [&] {
    *static_cast<uint64_t*>(value) =
        std::array{pool->release_threshold, pool->reserved, pool->used}[attribute];
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) {
  return api_call(__func__, [&] {
    pool->trim_to(bytes);
    return cudaSuccess;
  });
}

cudaError_t cudaMallocFromPoolAsync(void** data, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return api_call(__func__, [&] {
    if (bytes >= large_bytes) resolve(stream).finish_all();  // lets queued frees happen first
    *data = bytes <= capacity() - pool->used ? take_block(bytes) : nullptr;
    if (!*data) return cudaErrorMemoryAllocation;
    if (bytes >= large_bytes) {
      const std::span pages = whole_pages(*data, bytes);
      madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
    }
    std::memset(*data, 0xCD, std::min(bytes, large_bytes));  // so that nothing relies on zeros
    pool->blocks[static_cast<std::byte*>(*data)] = bytes;
    pool->used += bytes;
    pool->reserved = std::max(pool->reserved, pool->used);
    return cudaSuccess;
  });
}

cudaError_t cudaFreeAsync(void* data, cudaStream_t stream) {
  return api_call(__func__, [&] {
    EmulatedPool& pool = pools[resolve(stream).device];
    const auto block = pool.blocks.extract(static_cast<std::byte*>(data));
    if (!block) return cudaErrorInvalidValue;
    const size_t bytes = block.mapped();
    pool.used -= bytes;
    pool.freeing += bytes;
    resolve(stream).queue.emplace_back([&pool, data, bytes] {
      pool.freeing -= bytes;
      give_back_block(data, bytes);
    });
    return cudaSuccess;
  });
}

cudaError_t cudaMemsetAsync(void* data, int value, size_t bytes, cudaStream_t stream) {
  return api_call(__func__, [&] {
    if (value != 0 || !holds(stream, data, bytes)) return cudaErrorInvalidValue;
    return enqueue(stream, [=] { clear(data, bytes); });
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return api_call(__func__, [&] {
    const bool uploads = kind == cudaMemcpyHostToDevice;
    if (holds(stream, to, bytes) != uploads || holds(stream, from, bytes) == uploads)
      return cudaErrorInvalidValue;
    return enqueue(stream, [=] { std::memcpy(to, from, bytes); });
  });
}
