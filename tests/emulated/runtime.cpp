// The CUDA runtime's devices and errors, and the faults that tests inject.
#include "runtime.h"

#include <array>
#include <string>

using namespace emulated;

namespace {

struct Fault {
  std::string function;
  int error = 0;
  int64_t spared_calls = 0;
  int64_t strikes = 0;
};

Fault& fault = *new Fault;
thread_local int current = 0;
thread_local cudaError_t last_error = cudaSuccess;

}  // namespace

int64_t emulated::inject_fault(const char* function, int error, int64_t spared_calls) {
  const std::lock_guard lock(mutex);
  return std::exchange(fault, {function, error, spared_calls}).strikes;
}

int emulated::injected_fault(std::string_view function) {
  const std::lock_guard lock(mutex);
  if (function != fault.function || fault.spared_calls-- > 0) return 0;
  ++fault.strikes;
  return fault.error;
}

cudaError_t emulated::api_call(std::string_view function, lx::FunctionRef<cudaError_t()> body) {
  const std::lock_guard lock(mutex);
  const int injected = injected_fault(function);
  const cudaError_t result = injected ? static_cast<cudaError_t>(injected) : body();
  if (result != cudaSuccess) last_error = result;
  return result;
}

int emulated::current_device() { return current; }

const char* cudaGetErrorString(cudaError_t error) {
  return std::array{"no error",       "invalid argument",
                    "out of memory",  "invalid configuration",
                    "invalid device", "invalid resource handle"}[error];
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = device_count;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* index) {
  *index = current;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int index) {
  return api_call(__func__, [&] {
    if (index < 0 || index >= device_count) return cudaErrorInvalidDevice;
    current = index;
    return cudaSuccess;
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*index*/) {
  *properties = {"emulated device", capacity()};
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char*, void** entry, unsigned, unsigned) {
  *entry = nullptr;
  return cudaSuccess;
}
