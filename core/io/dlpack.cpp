#include "io/dlpack.h"

#include <dlpack/dlpack.h>

#include <array>
#include <cstring>

#include "array/integers.h"
#include "backend/devices.h"
#include "source/deferred.h"
#include "source/settling.h"

// Debian 12 ships DLPack 0.6. These additions of 1.0 are frozen.
#ifndef DLPACK_MAJOR_VERSION
struct DLManagedTensorVersioned {
  struct {
    uint32_t major;
    uint32_t minor;
  } version;
  void* manager_ctx;
  void (*deleter)(DLManagedTensorVersioned* self);
  uint64_t flags;
  DLTensor dl_tensor;
};
#endif

namespace lx::io {
namespace {

constexpr uint64_t read_only_flag = 1;
constexpr uint8_t bool_code = 6;

template <class Managed>
constexpr bool is_versioned = std::same_as<Managed, DLManagedTensorVersioned>;

DLDataType describe(DType dtype) {
  const uint8_t code = dtype == DType::bfloat16
                           ? uint8_t{kDLBfloat}
                           : by_kind<uint8_t>(kind_of(dtype), bool_code, kDLUInt, kDLInt, kDLFloat);
  return {code, narrow<uint8_t>(8 * item_bytes(dtype)), 1};
}

DType dtype_of(DLDataType type) {
  for (const DType dtype : all_dtypes) {
    const DLDataType known = describe(dtype);
    if (type.code == known.code && type.bits == known.bits && type.lanes == known.lanes)
      return dtype;
  }
  fail(Status::unsupported, "no dtype has DLPack type code ", type.code, ", ", type.bits,
       " bits and ", type.lanes, " lanes");
}

Device device_of(const DLTensor& tensor) {
  // As an integer, since a newer producer may use a value that our enum lacks.
  int32_t type = 0;
  std::memcpy(&type, &tensor.device.device_type, sizeof type);
  if (type == kDLCPU || type == kDLCUDAHost) return {};
  if (type == kDLCUDA || type == kDLCUDAManaged) return {DeviceKind::cuda, tensor.device.device_id};
  fail(Status::device_error, "the tensor's device type is ", type, ", and not CPU or CUDA");
}

template <class Managed>
struct Export {
  Loan loan;
  const Backend& device;
  Dims shape;
  Dims strides;
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the device is set before use.
  Managed managed{};
};

/// The consumer may still have work queued on the elements. The stream that it named may be gone by
/// now, or be one of several, so this waits for every stream, as cudaFree does. If that fails, the
/// elements are kept for good.
template <class Managed>
void end_export(Managed* tensor) {
  const auto* held = static_cast<Export<Managed>*>(tensor->manager_ctx);
  if (held->device.try_synchronize_all_streams()) delete held;
}

}  // namespace

template <class Managed>
Managed* to_dlpack(const Array& x) {
  if (!is_versioned<Managed> && x.read_only()) {
    fail(Status::read_only, "x is read-only, which a legacy DLPack tensor cannot say");
  }
  if (is_part_of_stored(x)) return to_dlpack<Managed>(copy_in_memory(x).promised_unchanged());
  x.storage().store();
  auto* held = new Export<Managed>{Loan(x), backend(x), x.shape(), x.strides()};
  Managed& managed = held->managed;
  managed.dl_tensor = {.data = x.data(),
                       .device = {x.device() == Device{} ? kDLCPU : kDLCUDA, x.device().index},
                       .ndim = narrow<int>(x.rank()),
                       .dtype = describe(x.dtype()),
                       .shape = held->shape.begin(),
                       .strides = held->strides.begin(),
                       .byte_offset = 0};
  managed.manager_ctx = held;
  managed.deleter = end_export<Managed>;
  if constexpr (is_versioned<Managed>) {
    managed.version = {1, 0};
    managed.flags = x.read_only() ? read_only_flag : 0;
  }
  return &managed;
}

template <class Managed>
ForeignElements from_dlpack(const Managed& tensor) {
  bool read_only = false;
  if constexpr (is_versioned<Managed>) {
    if (tensor.version.major != 1) {
      fail(Status::unsupported, "the tensor's major version is ", tensor.version.major,
           ", and not 1");
    }
    read_only = (tensor.flags & read_only_flag) != 0;
  }
  const DLTensor& given = tensor.dl_tensor;
  if (given.ndim < 0 || given.ndim > max_rank) {
    fail(Status::invalid_argument, "the tensor has ", given.ndim, " axes, but must have 0 to ",
         max_rank);
  }
  if (given.ndim > 0 && !given.shape) fail(Status::invalid_argument, "the tensor's shape is null");
  return {.data = given.data ? static_cast<std::byte*>(given.data) + given.byte_offset : nullptr,
          .dtype = dtype_of(given.dtype),
          .shape = {given.shape, given.shape + given.ndim},
          .strides = given.strides ? std::optional(Dims(given.strides, given.strides + given.ndim))
                                   : std::nullopt,
          .device = device_of(given),
          .read_only = read_only};
}

template <class Managed>
void delete_dlpack(void* tensor) {
  auto* managed = static_cast<Managed*>(tensor);
  if (managed->deleter) managed->deleter(managed);
}

template DLManagedTensor* to_dlpack(const Array&);
template DLManagedTensorVersioned* to_dlpack(const Array&);
template ForeignElements from_dlpack(const DLManagedTensor&);
template ForeignElements from_dlpack(const DLManagedTensorVersioned&);
template void delete_dlpack<DLManagedTensor>(void*);
template void delete_dlpack<DLManagedTensorVersioned>(void*);

}  // namespace lx::io
