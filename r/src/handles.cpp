// An array in R is an external pointer to a handle. Serializing one keeps all but the address.
#include "routines.h"

namespace longaxis {
namespace {

SEXP live_tag() { return Rf_install("longaxis_array"); }
SEXP freed_tag() { return Rf_install("longaxis_freed_array"); }

lx_array handle_in(SEXP x) { return static_cast<lx_array>(R_ExternalPtrAddr(x)); }

void release(SEXP x) {
  lx_array handle = handle_in(x);
  R_ClearExternalPtr(x);
  lx_release(handle);
}

void own(SEXP x, lx_array handle) {
  R_SetExternalPtrAddr(x, handle);
  R_RegisterCFinalizer(x, release);
}

bool is_freed(SEXP x, const char* name) {
  SEXP tag = TYPEOF(x) == EXTPTRSXP ? R_ExternalPtrTag(x) : R_NilValue;
  if (tag != live_tag() && tag != freed_tag()) {
    fail(LX_INVALID_ARGUMENT, "%s must be a longaxis array", name);
  }
  return tag == freed_tag();
}

void reopen(SEXP x) {
  SEXP reopened = PROTECT(evaluate(Rf_lang2(Rf_install("reopen"), x)));
  own(x, to_array(reopened, "the file"));
  R_ClearExternalPtr(reopened);
  UNPROTECT(1);
}

struct Layout {
  explicit Layout(lx_array x) {
    check(lx_data(x, &data));
    check(lx_array_dtype(x, &dtype));
    check(lx_array_shape(x, shape.items, LX_MAX_RANK));
    check(lx_array_strides(x, strides.items, LX_MAX_RANK));
  }

  void* data = nullptr;
  lx_dtype dtype = LX_NO_DTYPE;
  PerAxis shape;
  PerAxis strides;
};

}  // namespace

SEXP from_array(lx_array handle) {
  // Deserializing a namespace loads its package, so an array that is read back has its methods.
  SEXP x = PROTECT(R_MakeExternalPtr(nullptr, live_tag(), package_namespace()));
  own(x, handle);
  Rf_setAttrib(x, R_ClassSymbol, PROTECT(Rf_mkString("longaxis")));
  UNPROTECT(2);
  return x;
}

lx_array to_array(SEXP x, const char* name) {
  if (is_freed(x, name)) fail(LX_BAD_HANDLE, "%s was freed by lx_free()", name);
  if (!handle_in(x)) reopen(x);
  return handle_in(x);
}

SEXP free_array(SEXP x) {
  if (!is_freed(x, "x")) {
    release(x);
    R_SetExternalPtrTag(x, freed_tag());
  }
  return R_NilValue;
}

SEXP starts_within(lx_array part, lx_array x) {
  const Layout layout(x);
  lx_dim_t item_bytes = 0;
  check(lx_dtype_describe(layout.dtype, nullptr, &item_bytes));
  auto lowest = reinterpret_cast<intptr_t>(layout.data);
  auto highest = lowest;
  const lx_dims shape = layout.shape.written();
  for (lx_dim_t axis = 0; axis < shape.count; ++axis) {
    if (shape.items[axis] < 2) continue;
    const lx_dim_t reach = (shape.items[axis] - 1) * layout.strides.items[axis] * item_bytes;
    (reach < 0 ? lowest : highest) += reach;
  }
  const auto start = reinterpret_cast<intptr_t>(Layout(part).data);
  return Rf_ScalarLogical(lowest <= start && start <= highest);
}

}  // namespace longaxis
