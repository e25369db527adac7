#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include "array/integers.h"
#include "backend/plugin.h"

namespace lx::cuda {

inline constexpr int warp_threads = 32;
inline constexpr int block_threads = 256;

/// Throws for any result but success. `action` completes "cannot ...".
void check(cudaError_t result, const char* action);

/// How work is cut. Tests shrink these, through the host's tile and chunk sizes.
struct Limits {
  explicit Limits(const PluginHost& host)
      : grid_blocks(host.grid_blocks),
        piece_bytes(4 * host.tile_bytes),
        transfer_bytes(4 * host.chunk_bytes),
        batch_items(32 * host.chunk_bytes) {}

  int64_t grid_blocks;
  /// What a block takes at a time.
  int64_t piece_bytes;
  int64_t transfer_bytes;
  /// Work that needs scratch for each item takes this many at a time, if its lines allow.
  int64_t batch_items;
};

/// One device: its stream, on which all work is ordered, and its pool of memory.
class Gpu {
 public:
  Gpu(int index, const PluginHost& host);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  /// Makes a device the thread's current one, and puts the host's choice back afterwards. If that
  /// fails, so does the call that it is for.
  class Current {
   public:
    explicit Current(int index) noexcept;
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current();

   private:
    std::optional<int> restored_;
  };

  /// Gets whatever it still lacks of its stream, pool and pinned memory.
  void prepare();

  int index() const { return index_; }
  cudaStream_t stream() const { return stream_; }
  const Limits& limits() const { return limits_; }
  /// Throws if the call has been cancelled.
  void poll() const { host_.poll(); }
  const PluginHost& host() const { return host_; }

  DeviceFacts describe() const;
  void synchronize() const;
  bool try_synchronize_all_streams() const noexcept;
  void precede(cudaStream_t other) const;
  /// Whether this device's kernels can use an address.
  bool reaches(const void* data) const;

  /// Freeing is ordered on the stream too, so memory may be dropped while kernels still use it.
  Backend::Memory allocate(int64_t bytes, Contents contents) const;
  /// Before an array is made, stores the deferred results that alone keep larger inputs alive.
  void reclaim_if_due(int64_t wanted) const;
  /// Notes that live memory has grown or shrunk. CUDA counts it against the pool's release
  /// threshold, so the threshold follows it.
  void add_live_bytes(int64_t change) const noexcept;

  /// Both are done with the host's memory when they return.
  void upload(const std::byte* from, std::byte* to, int64_t bytes) const;
  void download(const std::byte* from, std::byte* to, int64_t bytes) const;

 private:
  /// Pinned memory. While the device works on one, the host works on the other.
  struct Stage {
    void* data = nullptr;
    cudaEvent_t idle = nullptr;
  };

  int index_;
  std::string name_;
  Limits limits_;
  PluginHost host_;
  cudaStream_t stream_ = nullptr;
  cudaMemPool_t pool_ = nullptr;
  int64_t idle_limit_bytes_ = 0;
  mutable std::mutex threshold_mutex_;
  mutable int64_t live_bytes_ = 0;
  mutable int64_t least_since_reclaiming_ = 0;
  cudaEvent_t handover_ = nullptr;
  mutable std::mutex stages_mutex_;
  std::array<Stage, 2> stages_;
};

/// Scratch memory on a device.
template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer(const Gpu& gpu, int64_t count, Contents contents = Contents::unspecified)
      : memory_(gpu.allocate(saturating_product(count, bytes_of<T>), contents)) {}

  T* data() const { return reinterpret_cast<T*>(memory_.data); }

 private:
  Backend::Memory memory_;
};

}  // namespace lx::cuda
