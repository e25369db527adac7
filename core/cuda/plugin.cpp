// The one symbol that the plug-in exports, and the listing of devices.
#include "backend/plugin.h"

#include <cstring>
#include <map>
#include <mutex>

#include "cuda/backend.h"

namespace lx::cuda {
namespace {

class CudaPlugin final : public Plugin {
 public:
  // Without a driver, the call fails and leaves the count unwritten.
  explicit CudaPlugin(const PluginHost& host)
      : host_(host), listing_(cudaGetDeviceCount(&count_)) {}

  int64_t device_count() const override { return listing_ == cudaSuccess ? count_ : 0; }

  const Backend& backend(int32_t index) const override {
    if (listing_ != cudaSuccess) {
      fail(Status::device_error,
           "CUDA found no usable driver or GPU: ", cudaGetErrorString(listing_));
    }
    if (index < 0 || index >= count_)
      fail(Status::device_error, "the number of CUDA devices is ", count_);
    const std::lock_guard lock(mutex_);
    CudaBackend& device = backends_.try_emplace(index, index, host_).first->second;
    device.prepare();
    return device;
  }

 private:
  PluginHost host_;
  int count_ = 0;
  cudaError_t listing_;
  mutable std::mutex mutex_;
  mutable std::map<int, CudaBackend> backends_;
};

}  // namespace
}  // namespace lx::cuda

extern "C" [[gnu::visibility("default")]] const lx::Plugin* lx_cuda_plugin(
    const char* version, const lx::PluginHost* host) {
  // The two sides share C++ types, so only builds of one version fit together.
  return std::strcmp(version, LONGAXIS_VERSION) == 0 ? new lx::cuda::CudaPlugin(*host) : nullptr;
}
