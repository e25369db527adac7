// The R vector in front of an Array: how one is made, found, duplicated and borrowed.
#include <algorithm>
#include <climits>
#include <utility>

#include "array.h"
#include "routines.h"

namespace longaxis {
namespace {

void finalize(SEXP pointer) {
  delete static_cast<Array*>(R_ExternalPtrAddr(pointer));
  R_ClearExternalPtr(pointer);
}

SEXP own(const Typed& x, const Dims& shape, SEXP source) {
  SEXP file = Rf_isNull(source) ? R_NilValue : file_of(source);
  SEXP pointer = PROTECT(R_MakeExternalPtr(nullptr, R_NilValue, file));
  R_RegisterCFinalizer(pointer, finalize);
  remove_temporary(x.handle);
  R_SetExternalPtrAddr(pointer, new Array(x, shape,
                                          Rf_isNull(source) ? std::make_shared<Storage>()
                                                            : array_behind(source).storage));
  SEXP vector = new_vector(x.type.r_type, pointer, R_NilValue);
  UNPROTECT(1);
  return vector;
}

bool has_dim_attribute(const Dims& shape) {
  return shape.count > 1 && *std::max_element(shape.begin(), shape.end()) <= INT_MAX;
}

SEXP with_attributes(SEXP vector) {
  PROTECT(vector);
  static SEXP class_name = [] {
    SEXP name = Rf_mkString("longaxis");
    R_PreserveObject(name);
    MARK_NOT_MUTABLE(name);
    return name;
  }();
  const Dims& shape = array_behind(vector).shape;
  if (has_dim_attribute(shape)) {
    SEXP dim = PROTECT(Rf_allocVector(INTSXP, shape.count));
    std::transform(shape.begin(), shape.end(), INTEGER(dim),
                   [](lx_dim_t extent) { return static_cast<int>(extent); });
    Rf_setAttrib(vector, R_DimSymbol, dim);
    UNPROTECT(1);
  }
  Rf_setAttrib(vector, R_ClassSymbol, class_name);
  UNPROTECT(1);
  return vector;
}

/// To change the attributes of a shared vector, R wraps it in an ALTREP class of its own.
SEXP unwrapped(SEXP x) {
  while (!is_our_vector(x)) {
    if (!ALTREP(x) || TYPEOF(R_altrep_data1(x)) != TYPEOF(x)) return nullptr;
    if (TYPEOF(R_altrep_data2(x)) != INTSXP || XLENGTH(R_altrep_data1(x)) != XLENGTH(x)) {
      return nullptr;
    }
    x = R_altrep_data1(x);
  }
  return x;
}

/// Release 1.0 stored an array as a pointer with attributes. It keeps the array that they open.
SEXP opened_pointer(SEXP x) {
  if (!is_our_vector(R_ExternalPtrProtected(x))) {
    R_SetExternalPtrProtected(x, call_r("open_pointer", {x}));
  }
  return R_ExternalPtrProtected(x);
}

/// drop() and attr<- change the dim with no call to a method.
SEXP with_shape_of(SEXP x, SEXP vector) {
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  const Array& array = array_behind(vector);
  if (Rf_isNull(dim) && !has_dim_attribute(array.shape)) return vector;
  const Dims shape = Rf_isNull(dim) ? Dims{array.size} : Dims(to_dims(dim, "dim"));
  if (shape == array.shape) return vector;
  vector = unshared_vector(x);
  reshape_in_place(vector, shape);
  return vector;
}

SEXP borrow(SEXP x) {
  SEXP vector = resolved(x, "x");
  SEXP face = PROTECT(
      new_vector(array_behind(vector).type.r_type, R_altrep_data1(vector), Rf_ScalarLogical(TRUE)));
  SHALLOW_DUPLICATE_ATTRIB(face, TYPEOF(x) == EXTPTRSXP ? vector : x);
  UNPROTECT(1);
  return face;
}

}  // namespace

bool is_array(SEXP x) {
  return (TYPEOF(x) == EXTPTRSXP || unwrapped(x)) && Rf_inherits(x, "longaxis");
}

SEXP resolved(SEXP x, const char* name) {
  if (!is_array(x)) fail(LX_INVALID_ARGUMENT, "%s must be a longaxis array", name);
  if (TYPEOF(x) == EXTPTRSXP) x = opened_pointer(x);
  SEXP vector = unwrapped(x);
  open_again(vector, name);
  accept_changes(vector);
  return with_shape_of(x, vector);
}

Array& array_of(SEXP x, const char* name) { return array_behind(resolved(x, name)); }

Array* find_array(SEXP x) {
  SEXP vector = unwrapped(TYPEOF(x) == EXTPTRSXP ? R_ExternalPtrProtected(x) : x);
  return vector ? &array_behind(vector) : nullptr;
}

Array& array_behind(SEXP vector) {
  return *static_cast<Array*>(R_ExternalPtrAddr(R_altrep_data1(vector)));
}

void open_again(SEXP vector, const char* name) {
  Array& x = array_behind(vector);
  if (x.handle) return;
  if (x.is_freed) fail(LX_BAD_HANDLE, "%s was freed by lx_free()", name);
  SEXP opened = resolved(PROTECT(call_r("open_view", {file_of(vector)})), name);
  Array& source = array_behind(opened);
  if (!(source.shape == x.shape) || source.type.dtype != x.type.dtype) {
    fail(LX_FORMAT_ERROR, "%s does not match the view of its file that was stored with it", name);
  }
  x.handle = std::exchange(source.handle, nullptr);
  remove_temporary(x.handle);
  x.join(source.storage);
  set_file(vector, file_of(opened));
  source.free();
  UNPROTECT(1);
}

bool is_borrowed(SEXP vector) { return !Rf_isNull(R_altrep_data2(vector)); }

SEXP file_of(SEXP vector) { return R_ExternalPtrProtected(R_altrep_data1(vector)); }

void set_file(SEXP vector, SEXP file) { R_SetExternalPtrProtected(R_altrep_data1(vector), file); }

SEXP to_r(const Typed& x, SEXP source) {
  const bool is_view = !Rf_isNull(source) && share_storage(x.handle, array_behind(source).handle);
  SEXP vector = own(x, shape_of(x.handle), is_view ? source : R_NilValue);
  if (!is_view || (array_behind(source).is_holder() && !is_borrowed(source))) {
    array_behind(vector).hold();
  }
  return with_attributes(vector);
}

SEXP duplicate_vector(SEXP vector) {
  accept_changes(vector);
  const Array& original = array_behind(vector);
  lx_array handle = nullptr;
  if (original.handle) check(lx_with_missing(original.handle, {lx_none(), false}, &handle));
  SEXP result = own({handle, original.type}, original.shape, vector);
  Array& copy = array_behind(result);
  copy.is_freed = original.is_freed;
  copy.birth = original.birth;
  copy.is_variable = original.is_variable;
  copy.replaces_variable = original.replaces_variable;
  copy.hold();
  return result;
}

void reshape_in_place(SEXP vector, const Dims& shape) {
  Array& x = array_behind(vector);
  const bool was_foreign = x.storage->is_foreign;
  in_scope([&] {
    lx_array result = reshaped(x.handle, shape);
    if (result == x.handle) return;
    if (share_storage(result, x.handle)) return x.become(result);
    // A write to this copy would never reach the file, so it takes none.
    const bool is_guarded = was_foreign && !is_read_only(x.handle);
    x.become(is_guarded ? read_only(result) : result);
    x.storage->is_foreign = is_guarded;
    set_file(vector, R_NilValue);
  });
}

SEXP unshared_vector(SEXP x) {
  if (is_our_vector(x)) return x;
  SEXP inner = R_altrep_data1(x);
  if (MAYBE_SHARED(inner)) R_set_altrep_data1(x, Rf_shallow_duplicate(inner));
  return unshared_vector(R_altrep_data1(x));
}

SEXP from_array(lx_array handle) {
  lx_missing missing{};
  check(lx_array_missing(handle, &missing));
  Type type(dtype_of(handle));
  type.na_code = missing.code;
  if (missing.logical) type.r_type = RType::logical;
  return to_r({handle, type});
}

lx_array to_array(SEXP x, const char* name) { return array_of(x, name).handle; }

// ---- Routines ----

SEXP has_array(SEXP x) { return Rf_ScalarLogical(is_array(x)); }

SEXP array_shape(SEXP x) {
  // A freed array still has a length, which R asks for whenever it lists a workspace.
  const bool is_closed = is_our_vector(x) && !array_behind(x).handle;
  return from_dims((is_closed ? array_behind(x) : array_of(x, "x")).shape, "shape");
}

SEXP array_length(SEXP x) {
  const lx_dim_t size = TYPEOF(x) == EXTPTRSXP ? array_of(x, "x").size : Rf_xlength(x);
  return size <= INT_MAX ? Rf_ScalarInteger(static_cast<int>(size)) : from_dim(size, "length");
}

bool is_array_recorded(SEXP x) { return is_array(x) && is_recorded(to_array(x, "x")); }

SEXP retyped(SEXP x, SEXP type) {
  SEXP vector = resolved(x, "x");
  Array& array = array_behind(vector);
  array.type = to_type(type);
  array.drop_r_copies();
  return with_attributes(new_vector(array.type.r_type, R_altrep_data1(vector), R_NilValue));
}

SEXP with_shape(SEXP x, lx_dims shape) {
  SEXP vector = PROTECT(duplicate_vector(resolved(x, "x")));
  reshape_in_place(vector, shape);
  with_attributes(vector);
  if (TYPEOF(x) != EXTPTRSXP) Rf_copyMostAttrib(x, vector);
  Rf_setAttrib(vector, Rf_install("long_dimnames"), R_NilValue);
  UNPROTECT(1);
  return vector;
}

SEXP set_attribute(SEXP x, const char* name, SEXP value) {
  Rf_setAttrib(x, Rf_install(name), value);
  return x;
}

SEXP borrowed(SEXP x) { return is_array(x) ? borrow(x) : x; }

SEXP borrow_each(SEXP list) {
  for (R_xlen_t i = 0; i < XLENGTH(list); ++i) {
    if (is_array(VECTOR_ELT(list, i))) SET_VECTOR_ELT(list, i, borrow(VECTOR_ELT(list, i)));
  }
  return list;
}

SEXP published(SEXP x) {
  SEXP vector = unwrapped(x);
  if (!vector) return x;
  if (!is_borrowed(vector)) {
    array_behind(vector).hold();
    return x;
  }
  SEXP result = duplicate_array(PROTECT(x));
  UNPROTECT(1);
  return result;
}

SEXP free_array(SEXP x) {
  if (!is_array(x)) fail(LX_INVALID_ARGUMENT, "x must be a longaxis array");
  array_behind(unwrapped(TYPEOF(x) == EXTPTRSXP ? opened_pointer(x) : x)).free();
  return R_NilValue;
}

SEXP unopened_array(SEXP type, lx_dims shape, SEXP file) {
  const bool has_negative =
      std::any_of(shape.items, shape.items + shape.count, [](lx_dim_t n) { return n < 0; });
  if (Dims(shape).product() < 0 || has_negative) {
    fail(LX_FORMAT_ERROR, "the stored array is damaged");
  }
  SEXP vector = own({nullptr, to_type(type)}, shape, R_NilValue);
  array_behind(vector).hold();
  if (Rf_isNull(file)) array_behind(vector).free();
  set_file(vector, file);
  return with_attributes(vector);
}

}  // namespace longaxis
