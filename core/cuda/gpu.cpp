#include "cuda/gpu.h"

#include <cstring>

#include "runtime/partition.h"

namespace lx::cuda {
namespace {

struct PoolBlock final : Storage {
  const Gpu& gpu;
  int64_t bytes;
  void* data = nullptr;

  PoolBlock(const Gpu& owner, int64_t size)
      : Storage({DeviceKind::cuda, owner.index()}), gpu(owner), bytes(size) {}
  bool is_private() const override { return true; }
  int64_t owned_bytes() const override { return bytes; }
  // A failure here means that the device or the process is going down, and takes the memory along.
  ~PoolBlock() override {
    if (!data) return;
    const Gpu::Current current(gpu.index());
    cudaFreeAsync(data, gpu.stream());
    gpu.add_live_bytes(-bytes);
  }
};

/// The runtime cannot say, so this asks the driver.
bool has_context() {
  constexpr unsigned first_version_with_it = 4000;
  void* entry = nullptr;
  void* context = nullptr;
  cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", &entry, first_version_with_it,
                                   cudaEnableDefault);
  return !entry || (reinterpret_cast<int (*)(void**)>(entry)(&context) == 0 && context);
}

}  // namespace

void check(cudaError_t result, const char* action) {
  if (result == cudaSuccess) return;
  fail(result == cudaErrorMemoryAllocation ? Status::out_of_memory : Status::device_error,
       "cannot ", action, ": ", cudaGetErrorString(result));
}

Gpu::Current::Current(int index) noexcept {
  int before = index;
  // A thread that has used no device reports device 0. Going back would set up a context there.
  if (cudaGetDevice(&before) == cudaSuccess && before != index && has_context()) restored_ = before;
  cudaSetDevice(index);
}

Gpu::Current::~Current() {
  if (restored_) cudaSetDevice(*restored_);
}

Gpu::Gpu(int index, const PluginHost& host) : index_(index), limits_(host), host_(host) {}

void Gpu::prepare() {
  if (stages_.back().idle) return;
  const Current current(index_);
  check(cudaSetDevice(index_), "use the device");
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, index_), "describe the device");
  name_ = device.name;
  if (!stream_) check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "make a stream");

  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = index_;
  if (!pool_) check(cudaMemPoolCreate(&pool_, &properties), "make a memory pool");
  // By default a pool gives everything back at each synchronization, and mapping it again is slow.
  idle_limit_bytes_ = narrow<int64_t>(device.totalGlobalMem / 4);

  if (!handover_)
    check(cudaEventCreateWithFlags(&handover_, cudaEventDisableTiming), "make an event");
  for (Stage& stage : stages_) {
    if (!stage.data)
      check(cudaHostAlloc(&stage.data, limits_.transfer_bytes, cudaHostAllocDefault), "pin memory");
    if (!stage.idle)
      check(cudaEventCreateWithFlags(&stage.idle, cudaEventDisableTiming), "make an event");
  }
}

bool Gpu::reaches(const void* data) const {
  const Current current(index_);
  cudaPointerAttributes facts{};
  check(cudaPointerGetAttributes(&facts, data), "look up an address");
  // Where the system lets a GPU fault host pages in, any host address has a device pointer.
  return facts.type != cudaMemoryTypeUnregistered && facts.devicePointer == data &&
         (facts.type != cudaMemoryTypeDevice || facts.device == index_);
}

DeviceFacts Gpu::describe() const {
  const Current current(index_);
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  uint64_t reserved = 0;
  uint64_t used = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes), "measure the device's memory");
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &reserved),
        "measure the pool");
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrUsedMemCurrent, &used), "measure the pool");
  return {name_.c_str(), narrow<int64_t>(total_bytes),
          narrow<int64_t>(free_bytes + reserved - used)};
}

void Gpu::synchronize() const {
  const Current current(index_);
  check(cudaStreamSynchronize(stream_), "finish the device's work");
}

bool Gpu::try_synchronize_all_streams() const noexcept {
  const Current current(index_);
  return cudaDeviceSynchronize() == cudaSuccess;
}

// Threads may share the event, since a later record of it only covers more work.
void Gpu::precede(cudaStream_t other) const {
  const Current current(index_);
  check(cudaEventRecord(handover_, stream_), "mark the device's work");
  check(cudaStreamWaitEvent(other, handover_, 0), "order the consumer's stream");
}

Backend::Memory Gpu::allocate(int64_t bytes, Contents contents) const {
  const Current current(index_);
  auto storage = std::make_shared<PoolBlock>(*this, bytes);
  void* data = nullptr;
  // An empty array still has an address, since null marks an operand that is a constant.
  const auto request = [&] {
    return cudaMallocFromPoolAsync(&data, std::max<int64_t>(bytes, 1), pool_, stream_);
  };
  cudaError_t result = request();
  if (result == cudaErrorMemoryAllocation) {
    host_.reclaim_memory_of(storage->device());
    synchronize();
    check(cudaMemPoolTrimTo(pool_, 0), "empty the memory pool");
    result = request();
  }
  if (result == cudaErrorMemoryAllocation) {
    const DeviceFacts facts = describe();
    fail(Status::out_of_memory, "needs ", bytes, " bytes, but ", storage->device(), " has ",
         facts.free_bytes, " free of ", facts.total_bytes);
  }
  check(result, "allocate device memory");
  storage->data = data;
  add_live_bytes(bytes);
  if (contents == Contents::zeros)
    check(cudaMemsetAsync(data, 0, bytes, stream_), "clear device memory");
  return {std::move(storage), static_cast<std::byte*>(data)};
}

// Looking takes longer the more is live, so it waits for growth in proportion.
void Gpu::reclaim_if_due(int64_t wanted) const {
  {
    const std::lock_guard lock(threshold_mutex_);
    const int64_t growth = std::max(least_since_reclaiming_ / 32, limits_.piece_bytes);
    if (wanted <= least_since_reclaiming_ + growth - live_bytes_) return;
    least_since_reclaiming_ = live_bytes_;
  }
  host_.reclaim_memory_of(Device{DeviceKind::cuda, index_});
}

// The pool shrinks at any wait, the host program's too, so the threshold must always be up to date.
// A failure to set it costs only speed.
void Gpu::add_live_bytes(int64_t change) const noexcept {
  const std::lock_guard lock(threshold_mutex_);
  live_bytes_ += change;
  least_since_reclaiming_ = std::min(least_since_reclaiming_, live_bytes_);
  auto threshold = static_cast<uint64_t>(live_bytes_ + idle_limit_bytes_);
  cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &threshold);
}

void Gpu::upload(const std::byte* from, std::byte* to, int64_t bytes) const {
  const Current current(index_);
  for (const Span chunk : Partition(bytes, limits_.transfer_bytes)) {
    poll();
    const std::lock_guard lock(stages_mutex_);
    const Stage& stage = stages_[chunk.first / limits_.transfer_bytes % 2];
    check(cudaEventSynchronize(stage.idle), "copy to the device");
    std::memcpy(stage.data, from + chunk.first, chunk.count);
    check(
        cudaMemcpyAsync(to + chunk.first, stage.data, chunk.count, cudaMemcpyHostToDevice, stream_),
        "copy to the device");
    check(cudaEventRecord(stage.idle, stream_), "copy to the device");
  }
}

void Gpu::download(const std::byte* from, std::byte* to, int64_t bytes) const {
  constexpr int64_t chunks_between_polls = 8;
  const Current current(index_);
  for (const Span burst : Partition(bytes, chunks_between_polls * limits_.transfer_bytes)) {
    poll();  // outside the lock, as the callback may copy too
    const std::lock_guard lock(stages_mutex_);
    const Partition chunks(burst, limits_.transfer_bytes);
    const auto request = [&](int64_t i) {
      const Stage& stage = stages_[i % 2];
      check(cudaMemcpyAsync(stage.data, from + chunks[i].first, chunks[i].count,
                            cudaMemcpyDeviceToHost, stream_),
            "copy from the device");
      check(cudaEventRecord(stage.idle, stream_), "copy from the device");
    };
    request(0);
    for (int64_t i = 0; i < chunks.count(); ++i) {
      if (i + 1 < chunks.count()) request(i + 1);
      check(cudaEventSynchronize(stages_[i % 2].idle), "copy from the device");
      std::memcpy(to + chunks[i].first, stages_[i % 2].data, chunks[i].count);
    }
  }
}

}  // namespace lx::cuda
