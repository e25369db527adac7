// The calls that take arrays in and out: foreign memory and DLPack.
#include <longaxis.h>

#include <memory>

#include "array/foreign.h"
#include "backend/devices.h"
#include "guard.h"
#include "handles.h"
#include "io/dlpack.h"
#include "source/deferred.h"
#include "source/settling.h"
#include "values.h"

using namespace lx;
using namespace lx::capi;

namespace {

struct ForeignOwner {
  lx_deleter deleter = nullptr;
  void* context = nullptr;
  const Backend* backend = nullptr;

  ~ForeignOwner() {
    if (!backend) return;
    // Queued kernels may still use the memory. If the device has failed, none will.
    guarded("release", [&] { backend->synchronize(); });
    if (deleter) deleter(context);
  }
};

void wrap(const ForeignElements& elements, lx_deleter deleter, void* context, lx_array* result) {
  lx_array& place = required(result, "result");
  check_budget();
  const Backend& device = backend(elements.device);
  const auto storage = std::make_shared<StorageOf<ForeignOwner>>(elements.device);
  const Array x = adopt(elements, storage);
  if (x.size() > 0 && !device.reaches(x.data())) {
    fail(Status::device_error, "data is not memory of ", x.device(),
         "; wrap it where it is, then use to_device");
  }
  place = new_handle(x);
  // Only now that nothing can fail does the memory become ours to give back.
  storage->owner.deleter = deleter;
  storage->owner.context = context;
  storage->owner.backend = &device;
}

/// A caller who has synchronized beforehand cannot know of the work that deferred results have
/// queued since, in this call or in any other. So an address that no stream orders is given out
/// after it.
void finish_deferred_work(const Array& x) { backend(x).synchronize(); }

template <class Managed>
lx_status export_tensor(lx_array x, void* stream, Managed** tensor) {
  return guarded("to_dlpack", [&] {
    Managed*& place = required(tensor, "tensor");
    const Array shared = lookup(x, "x");
    const bool consumer_orders = reinterpret_cast<intptr_t>(stream) == -1;
    std::unique_ptr<Managed, void (*)(void*)> exported(io::to_dlpack<Managed>(shared),
                                                       io::delete_dlpack<Managed>);
    consumer_orders ? finish_deferred_work(shared) : backend(shared).precede(stream);
    place = exported.release();
  });
}

template <class Managed>
lx_status import_tensor(Managed* tensor, lx_array* result) {
  return guarded("from_dlpack", [&] {
    wrap(io::from_dlpack(required(tensor, "tensor")), io::delete_dlpack<Managed>, tensor, result);
  });
}

}  // namespace

lx_status lx_data(lx_array x, void** data) {
  return guarded("data", [&] {
    void*& place = required(data, "data");
    const Array shared = lookup(x, "x");
    Loan loan(shared);
    std::byte* const address = shared.data();
    finish_deferred_work(shared);
    place = address;
    loan.extend_for_good();
  });
}

lx_status lx_array_volatile(lx_array x, bool* is_volatile) {
  return guarded("array_volatile",
                 [&] { required(is_volatile, "is_volatile") = !can_wait(lookup(x, "x")); });
}

lx_status lx_wrap(void* data, lx_dtype dtype, lx_dims shape, const lx_dim_t* strides,
                  lx_device device, bool read_only, lx_deleter deleter, void* context,
                  lx_array* result) {
  return guarded("wrap", [&] {
    const ForeignElements elements{
        .data = data,
        .dtype = from_value<DType>(lx_int(dtype), "dtype"),
        .shape = from_value<Dims>(lx_dims_value(shape), "shape"),
        .strides = strides ? std::optional(Dims(strides, strides + shape.count)) : std::nullopt,
        .device = from_value<Device>(lx_device_value(device), "device"),
        .read_only = read_only};
    wrap(elements, deleter, context, result);
  });
}

lx_status lx_to_dlpack(lx_array x, void* stream, DLManagedTensorVersioned** tensor) {
  return export_tensor(x, stream, tensor);
}

lx_status lx_to_dlpack_legacy(lx_array x, void* stream, DLManagedTensor** tensor) {
  return export_tensor(x, stream, tensor);
}

lx_status lx_from_dlpack(DLManagedTensorVersioned* tensor, lx_array* result) {
  return import_tensor(tensor, result);
}

lx_status lx_from_dlpack_legacy(DLManagedTensor* tensor, lx_array* result) {
  return import_tensor(tensor, result);
}
