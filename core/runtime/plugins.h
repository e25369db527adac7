#pragma once

#include <string>

namespace lx {

struct PluginLibrary {
  std::string path;
  /// Null if it did not open.
  void* entry;
  std::string failure;
};

/// Opens liblongaxis_NAME.so beside this library, or else at `path`, and finds lx_NAME_plugin in
/// it.
PluginLibrary open_plugin(const std::string& name, std::string path);

}  // namespace lx
