// What the main library and a device's plug-in know of each other. They share C++ types, so this
// is no stable interface: both sides come from one build.
#pragma once

#include <cstdint>

#include "backend/backend.h"
#include "math/expression.h"

namespace lx {

struct PluginHost {
  int64_t tile_bytes;
  int64_t chunk_bytes;
  int64_t grid_blocks;
  // The main library's functions of these names.
  void (*poll)();
  Expression (*expression_of)(const Array& x);
  void (*store_operands)(const Array& x);
  void (*reclaim_memory_of)(std::optional<Device> device);
};

class Plugin {
 public:
  virtual int64_t device_count() const = 0;
  /// Refuses a device that is not there, saying why.
  virtual const Backend& backend(int32_t index) const = 0;

 protected:
  ~Plugin() = default;
};

/// Null if the plug-in is of another version.
using PluginEntry = const Plugin* (*)(const char* version, const PluginHost* host);

}  // namespace lx
