// The CUDA runtime's devices, streams and memory, over the heap.
#include <cuda_runtime.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <span>

struct EmulatedDevice {
  std::deque<std::function<void()>> queue;
  uint64_t finished = 0;
  std::map<const std::byte*, size_t, std::greater<>> blocks;
  size_t used = 0;

  uint64_t queued() const { return finished + queue.size(); }

  void finish(uint64_t count) {
    for (; finished < count; ++finished, queue.pop_front()) queue.front()();
  }

  bool holds(const void* data, size_t bytes) const {
    const auto* first = static_cast<const std::byte*>(data);
    const auto block = blocks.lower_bound(first);
    return block != blocks.end() && first + bytes <= block->first + block->second;
  }
};

struct EmulatedEvent {
  EmulatedDevice* device = nullptr;
  uint64_t after = 0;
};

namespace {

constexpr int device_count = 2;
constexpr size_t large_bytes = 1 << 20;
constexpr size_t huge_bytes = size_t{1} << 32;

// Never destroyed, since arrays may be released at exit.
auto& devices = *new std::array<EmulatedDevice, device_count>;
std::recursive_mutex& mutex = *new std::recursive_mutex;
thread_local int current = 0;

size_t capacity() {
  const char* given = std::getenv("LONGAXIS_EMULATED_MEMORY");
  return given ? std::strtoull(given, nullptr, 10) : size_t{20} << 30;
}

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

cudaError_t emulated::enqueue(cudaStream_t stream, std::function<void()> work) {
  constexpr size_t queue_length = 1024;
  const std::lock_guard lock(mutex);
  if (stream != &devices[current]) return cudaErrorInvalidDevice;
  if (stream->queue.size() >= queue_length) stream->finish(stream->queued());
  stream->queue.push_back(std::move(work));
  return cudaSuccess;
}

bool emulated::holds(cudaStream_t stream, const void* data, size_t bytes) {
  const std::lock_guard lock(mutex);
  return stream->holds(data, bytes);
}

const char* cudaGetErrorString(cudaError_t error) {
  return std::array{"no error", "invalid argument", "out of memory", "invalid configuration",
                    "invalid device"}[error];
}

cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = device_count;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* index) {
  *index = current;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int index) {
  if (index < 0 || index >= device_count) return cudaErrorInvalidDevice;
  current = index;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*index*/) {
  *properties = {"emulated device", capacity()};
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char*, void** entry, unsigned, unsigned) {
  *entry = nullptr;
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* data) {
  const std::lock_guard lock(mutex);
  *attributes = {};
  for (int index = 0; index < device_count; ++index) {
    if (devices[index].holds(data, 1)) *attributes = {cudaMemoryTypeDevice, index, data};
  }
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  const std::lock_guard lock(mutex);
  *total_bytes = capacity();
  *free_bytes = capacity() - devices[current].used;
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = &devices[current];
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const std::lock_guard lock(mutex);
  stream->finish(stream->queued());
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new EmulatedEvent;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const std::lock_guard lock(mutex);
  *event = {stream, stream->queued()};
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const std::lock_guard lock(mutex);
  if (event->device) event->device->finish(event->after);
  return cudaSuccess;
}

// The only other stream is the host, which reads an emulated device's memory as its own.
cudaError_t cudaStreamWaitEvent(cudaStream_t /*stream*/, cudaEvent_t event, unsigned /*flags*/) {
  return cudaEventSynchronize(event);
}

cudaError_t cudaHostAlloc(void** data, size_t bytes, unsigned /*flags*/) {
  *data = std::malloc(bytes);
  return *data ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  *pool = &devices.at(properties->location.id);
  return cudaSuccess;
}

// This pool reports nothing that is not in use, so there is nothing to set or to trim.
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; }

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t, cudaMemPoolAttr, void* value) {
  *static_cast<uint64_t*>(value) = 0;
  return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void** data, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  const std::lock_guard lock(mutex);
  if (bytes >= large_bytes) stream->finish(stream->queued());  // lets queued frees happen first
  *data = bytes <= capacity() - pool->used ? take_block(bytes) : nullptr;
  if (!*data) return cudaErrorMemoryAllocation;
  if (bytes >= large_bytes) {
    const std::span pages = whole_pages(*data, bytes);
    madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
  }
  std::memset(*data, 0xCD, std::min(bytes, large_bytes));  // so that nothing relies on zeros
  pool->blocks[static_cast<std::byte*>(*data)] = bytes;
  pool->used += bytes;
  return cudaSuccess;
}

cudaError_t cudaFreeAsync(void* data, cudaStream_t stream) {
  const std::lock_guard lock(mutex);
  const auto block = stream->blocks.extract(static_cast<std::byte*>(data));
  if (!block) return cudaErrorInvalidValue;
  stream->used -= block.mapped();
  stream->queue.emplace_back([data, bytes = block.mapped()] { give_back_block(data, bytes); });
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* data, int value, size_t bytes, cudaStream_t stream) {
  const std::lock_guard lock(mutex);
  if (value != 0 || !stream->holds(data, bytes)) return cudaErrorInvalidValue;
  return emulated::enqueue(stream, [=] { clear(data, bytes); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const std::lock_guard lock(mutex);
  const bool uploads = kind == cudaMemcpyHostToDevice;
  if (stream->holds(to, bytes) != uploads || stream->holds(from, bytes) == uploads)
    return cudaErrorInvalidValue;
  return emulated::enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}
