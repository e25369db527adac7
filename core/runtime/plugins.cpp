#include "runtime/plugins.h"

#include <dlfcn.h>

#include <filesystem>

namespace lx {
namespace {

std::filesystem::path own_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&own_folder), &library);
  std::error_code unresolved;
  return std::filesystem::weakly_canonical(library.dli_fname, unresolved).parent_path();
}

/// At load, since the host may have named the library by a relative path, and move on later.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): only if a few bytes cannot be had.
const std::filesystem::path& beside_library = *new std::filesystem::path(own_folder());

}  // namespace

PluginLibrary open_plugin(const std::string& name, std::string path) {
  if (path.empty()) path = beside_library / ("liblongaxis_" + name + ".so");
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library ? dlsym(library, ("lx_" + name + "_plugin").c_str()) : nullptr;
  return {path, entry, entry ? "" : dlerror()};
}

}  // namespace lx
