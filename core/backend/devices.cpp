// The one place that knows which back ends there are.
#include "backend/devices.h"

#include "backend/plugin.h"
#include "runtime/once.h"
#include "runtime/plugins.h"
#include "runtime/progress.h"
#include "runtime/settings.h"
#include "source/program.h"
#include "source/storing.h"

namespace lx {
namespace {

struct OpenedPlugin {
  const Plugin* plugin;
  std::string failure;
};

OpenedPlugin open_cuda() {
  const Settings& given = settings();
  const auto [path, entry, failure] = open_plugin("cuda", given.cuda_plugin);
  if (!entry) {
    return {nullptr,
            "the CUDA plug-in did not open: " + failure + "; LONGAXIS_CUDA_PLUGIN can name it"};
  }
  const PluginHost host{given.tile_bytes, given.chunk_bytes, given.grid_blocks, poll,
                        expression_of,    store_operands,    reclaim_memory_of};
  return {reinterpret_cast<PluginEntry>(entry)(LONGAXIS_VERSION, &host),
          "the CUDA plug-in '" + path + "' is not of version " LONGAXIS_VERSION};
}

}  // namespace

int64_t device_count(DeviceKind kind) {
  if (kind == DeviceKind::cpu) return 1;
  const Plugin* plugin = once<open_cuda>().plugin;
  return plugin ? plugin->device_count() : 0;
}

const Backend& backend(Device device) {
  if (device == Device{}) return cpu::backend();
  try {
    if (device.kind == DeviceKind::cpu) fail(Status::device_error, "the only CPU is ", Device{});
    const OpenedPlugin& cuda = once<open_cuda>();
    if (!cuda.plugin) fail(Status::device_error, cuda.failure);
    return cuda.plugin->backend(device.index);
  } catch (const Error& error) {
    fail(error.status(), "device is ", device, ", but ", error.what());
  }
}

Array allocate(const Dims& shape, DType dtype, Device device, const Dims& axis_order,
               Contents contents) {
  auto [storage, data] = backend(device).allocate(checked_bytes(shape, dtype), contents);
  return {std::move(storage), data, dtype, shape, contiguous_strides(shape, axis_order)};
}

Array allocate(const Dims& shape, DType dtype, Device device) {
  return allocate(shape, dtype, device, axis_order(shape.size(), Order::row_major));
}

Array copy_in_memory(const Array& x) {
  Array copy = allocate(x.shape(), x.dtype(), x.device());
  backend(x).copy(x, copy);
  return copy;
}

int64_t free_bytes(Device device) { return backend(device).describe().free_bytes; }

void copy_between(const Array& x, const Array& out) {
  if (x.device() == out.device()) return backend(x).copy(x, out);
  const bool leaves_host = x.device() == Device{};
  const auto via = [&](Device device) {
    const Array between = allocate(x.shape(), x.dtype(), device);
    copy_between(x, between);
    copy_between(between, out);
  };
  // So that reading part of a deferred result does not store the rest.
  if (!leaves_host && x.is_deferred()) return via(x.device());
  if (!x.is_contiguous(Order::row_major)) return via(x.device());
  if (!out.is_contiguous(Order::row_major)) return via(out.device());
  if (!leaves_host && out.device() != Device{}) return via(Device{});
  backend(leaves_host ? out : x).transfer(x, out);
}

}  // namespace lx
