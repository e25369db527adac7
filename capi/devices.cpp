// The calls that count, describe and wait for devices.
#include "backend/devices.h"

#include <longaxis.h>

#include "guard.h"
#include "values.h"

using namespace lx;
using namespace lx::capi;

namespace {

const Backend& backend_of(lx_device device) {
  return backend(from_value<Device>(lx_device_value(device), "device"));
}

}  // namespace

lx_status lx_device_count(lx_device_kind kind, lx_dim_t* count) {
  return guarded("device_count", [&] {
    required(count, "count") = device_count(checked_enum(kind, DeviceKind::cuda, "kind"));
  });
}

lx_status lx_device_describe(lx_device device, const char** name, lx_dim_t* total_bytes,
                             lx_dim_t* free_bytes) {
  return guarded("device_describe", [&] {
    const DeviceFacts known = backend_of(device).describe();
    if (name) *name = known.name;
    if (total_bytes) *total_bytes = known.total_bytes;
    if (free_bytes) *free_bytes = known.free_bytes;
  });
}

lx_status lx_synchronize(lx_device device) {
  return guarded("synchronize", [&] { backend_of(device).synchronize(); });
}

lx_status lx_device_stream(lx_device device, void** stream) {
  return guarded("device_stream",
                 [&] { required(stream, "stream") = backend_of(device).stream(); });
}
