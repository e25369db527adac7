// A DLPack tensor in R is an external pointer, tagged as Python names its capsules. Whoever takes
// the tensor clears the pointer.
#include "array.h"
#include "routines.h"

namespace longaxis {
namespace {

SEXP tag_for(bool legacy) { return Rf_install(legacy ? "dltensor" : "dltensor_versioned"); }

lx_status adopt(SEXP tensor, lx_array* result) {
  void* address = R_ExternalPtrAddr(tensor);
  const lx_status status =
      R_ExternalPtrTag(tensor) == tag_for(true)
          ? lx_from_dlpack_legacy(static_cast<DLManagedTensor*>(address), result)
          : lx_from_dlpack(static_cast<DLManagedTensorVersioned*>(address), result);
  if (status == LX_OK) R_ClearExternalPtr(tensor);
  return status;
}

/// Runs the deleter of a tensor that nobody took, without needing dlpack.h.
void discard(SEXP tensor) {
  lx_array x = nullptr;
  if (R_ExternalPtrAddr(tensor) && adopt(tensor, &x) == LX_OK) lx_release(x);
}

}  // namespace

SEXP export_tensor(SEXP array, SEXP stream, bool legacy) {
  array_of(array, "x").storage->is_exposed = true;
  lx_array x = to_array(array, "x");
  if (!Rf_isNull(stream) && TYPEOF(stream) != EXTPTRSXP) {
    fail(LX_INVALID_ARGUMENT, "stream must be NULL or an external pointer");
  }
  void* queue = Rf_isNull(stream) ? nullptr : R_ExternalPtrAddr(stream);
  SEXP tensor = PROTECT(R_MakeExternalPtr(nullptr, tag_for(legacy), R_NilValue));
  R_RegisterCFinalizer(tensor, discard);
  if (legacy) {
    DLManagedTensor* address = nullptr;
    check(lx_to_dlpack_legacy(x, queue, &address));
    R_SetExternalPtrAddr(tensor, address);
  } else {
    DLManagedTensorVersioned* address = nullptr;
    check(lx_to_dlpack(x, queue, &address));
    R_SetExternalPtrAddr(tensor, address);
  }
  UNPROTECT(1);
  return tensor;
}

SEXP import_tensor(SEXP tensor) {
  SEXP tag = TYPEOF(tensor) == EXTPTRSXP ? R_ExternalPtrTag(tensor) : R_NilValue;
  if (tag != tag_for(true) && tag != tag_for(false)) {
    fail(LX_INVALID_ARGUMENT,
         "tensor must be an external pointer tagged dltensor_versioned or dltensor");
  }
  if (!R_ExternalPtrAddr(tensor)) {
    fail(LX_BAD_HANDLE, "tensor has been used already, or comes from another R process");
  }
  lx_array x = nullptr;
  check(adopt(tensor, &x));
  SEXP vector = from_array(x);
  Storage& storage = *array_behind(vector).storage;
  storage.is_exposed = storage.is_foreign = true;
  return vector;
}

}  // namespace longaxis
