// The CUDA runtime's streams and events. Work runs only when something waits for it, so a stream
// that nobody has ordered falls behind all the others. Every stream is non-blocking.
#include <array>

#include "runtime.h"

struct EmulatedEvent {
  EmulatedStream* stream = nullptr;
  uint64_t after = 0;

  void finish() const {
    if (stream) stream->finish(after);
  }
};

using namespace emulated;

namespace {

using DefaultStreams = std::array<EmulatedStream*, device_count>;

auto& streams = *new std::deque<EmulatedStream>;
DefaultStreams legacy_streams{};
thread_local DefaultStreams per_thread_streams{};

cudaError_t stream_call(std::string_view function, cudaStream_t handle,
                        lx::FunctionRef<void(EmulatedStream&)> body) {
  return api_call(function, [&] {
    EmulatedStream& stream = resolve(handle);
    if (stream.is_destroyed) return cudaErrorInvalidResourceHandle;
    body(stream);
    return cudaSuccess;
  });
}

}  // namespace

EmulatedStream& emulated::resolve(cudaStream_t stream) {
  constexpr uintptr_t per_thread = 2;
  const auto number = reinterpret_cast<uintptr_t>(stream);
  if (number > per_thread) return *stream;
  const int device = current_device();
  EmulatedStream*& known = (number == per_thread ? per_thread_streams : legacy_streams)[device];
  if (!known) known = &streams.emplace_back(device);
  return *known;
}

cudaError_t emulated::enqueue(cudaStream_t stream, std::function<void()> work) {
  constexpr size_t queue_length = 1024;
  return api_call(__func__, [&] {
    EmulatedStream& target = resolve(stream);
    if (target.is_destroyed) return cudaErrorInvalidResourceHandle;
    if (target.device != current_device()) return cudaErrorInvalidDevice;
    if (target.queue.size() >= queue_length) target.finish_all();
    target.queue.push_back(std::move(work));
    return cudaSuccess;
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return api_call(__func__, [&] {
    if (flags != cudaStreamNonBlocking) return cudaErrorInvalidValue;
    *stream = &streams.emplace_back(current_device());
    return cudaSuccess;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return stream_call(__func__, stream, [](EmulatedStream& target) { target.is_destroyed = true; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return stream_call(__func__, stream, [](EmulatedStream& target) {
    target.finish_all();
    release_idle_memory(target.device);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call(__func__, [] {
    for (EmulatedStream& stream : streams) {
      if (stream.device == current_device()) stream.finish_all();
    }
    release_idle_memory(current_device());
    return cudaSuccess;
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return api_call(__func__, [&] {
    *event = new EmulatedEvent;
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return stream_call(__func__, stream,
                     [&](EmulatedStream& target) { *event = {&target, target.queued()}; });
}

// A later record of the event does not change what the stream waits for.
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return stream_call(__func__, stream, [&](EmulatedStream& target) {
    target.queue.emplace_back([recorded = *event] { recorded.finish(); });
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call(__func__, [&] {
    event->finish();
    if (event->stream) release_idle_memory(event->stream->device);
    return cudaSuccess;
  });
}
