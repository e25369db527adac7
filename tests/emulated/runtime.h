// What the parts of the emulated runtime share. Its state is never destroyed, since arrays may be
// released at exit.
#pragma once

#include <cuda_runtime.h>

#include <deque>
#include <mutex>
#include <string_view>

#include "runtime/function_ref.h"

struct EmulatedStream {
  explicit EmulatedStream(int owner) : device(owner) {}

  uint64_t queued() const { return finished + queue.size(); }
  /// Runs its work until `count` items have finished, ever.
  void finish(uint64_t count) {
    for (; finished < count; ++finished, queue.pop_front()) queue.front()();
  }
  void finish_all() { finish(queued()); }

  int device;
  std::deque<std::function<void()>> queue;
  uint64_t finished = 0;
  /// Its work still runs, but its handle is refused.
  bool is_destroyed = false;
};

namespace emulated {

inline constexpr int device_count = 2;

/// Guards all the state, and is held while queued work runs.
inline std::recursive_mutex& mutex = *new std::recursive_mutex;

/// Runs the body of a function of the runtime under the lock, unless a fault is injected into it.
/// A failure becomes the thread's last error.
cudaError_t api_call(std::string_view function, lx::FunctionRef<cudaError_t()> body);

/// Once `spared_calls` have passed, each call of a function of CUDA or cuBLAS gives `error` and
/// does nothing. This replaces the fault before it, and returns how often that one struck.
int64_t inject_fault(const char* function, int error, int64_t spared_calls);

/// The error that this call of the function must give, or 0.
int injected_fault(std::string_view function);

int current_device();

/// The bytes of memory that each device has.
size_t capacity();

/// The handles 0 and 1 are the current device's legacy stream, and 2 is the thread's own on it.
EmulatedStream& resolve(cudaStream_t stream);

/// What a pool does at each wait for a stream, an event or the device.
void release_idle_memory(int device);

}  // namespace emulated
