// Gives a test the functions with which to play a host program that uses CUDA beside us.
#include <map>

#include "runtime.h"

extern "C" [[gnu::visibility("default")]] void* lx_emulated_entry_point(const char* name) {
  const auto address = [](auto* function) { return reinterpret_cast<void*>(function); };
  const std::map<std::string_view, void*> functions{
      {"cudaDeviceSynchronize", address(cudaDeviceSynchronize)},
      {"cudaMemcpyAsync", address(cudaMemcpyAsync)},
      {"cudaMemGetInfo", address(cudaMemGetInfo)},
      {"cudaStreamCreateWithFlags", address(cudaStreamCreateWithFlags)},
      {"cudaStreamDestroy", address(cudaStreamDestroy)},
      {"cudaStreamSynchronize", address(cudaStreamSynchronize)},
      {"inject_fault", address(emulated::inject_fault)}};
  return functions.at(name);
}
