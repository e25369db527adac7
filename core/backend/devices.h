#pragma once

#include "backend/backend.h"

namespace lx {

int64_t device_count(DeviceKind kind);

/// Refuses a device that is not there.
const Backend& backend(Device device);
inline const Backend& backend(const Array& x) { return backend(x.device()); }

/// A contiguous array whose axes lie in `axis_order`, slowest first.
Array allocate(const Dims& shape, DType dtype, Device device, const Dims& axis_order,
               Contents contents = Contents::unspecified);
/// The same, row-major.
Array allocate(const Dims& shape, DType dtype, Device device);

/// Copies between arrays of one shape and dtype, on any devices. A side that is not row-major
/// costs a temporary on its device, unless the two share one.
void copy_between(const Array& x, const Array& out);

namespace cpu {
/// Defined by the back end, as a plug-in's entry point is.
const Backend& backend();
/// The name of the SIMD target in use.
const char* simd_name();
}  // namespace cpu

}  // namespace lx
