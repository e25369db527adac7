// What `[<-` needs to know before it writes. See [holders] in array.h.
#include "array.h"
#include "routines.h"

namespace longaxis {
namespace {

/// An update of a parameter, with nothing being recorded, leaves it a variable. Any other copy of a
/// tracked array stays on the record, where a gradient that needs it will find it changed.
lx_array copy_for_writing(Array& x) {
  if (!is_tracked(x.handle)) return call("copy", x, LX_COLUMN_MAJOR);
  const bool was_recording = is_recorded(x.handle);
  x.is_variable = x.is_variable && !was_recording;
  lx_array copy = nullptr;
  const auto record = [&] {
    check(lx_set_recording(true));
    copy = x.is_variable ? call("track", call("copy", call("detach", x), LX_COLUMN_MAJOR))
                         : call("copy", x, LX_COLUMN_MAJOR);
  };
  with_cleanup(record, [&] { static_cast<void>(lx_set_recording(was_recording)); });
  return copy;
}

}  // namespace

SEXP assignment_target(SEXP x) {
  SEXP vector = resolved(x, "x");
  if (TYPEOF(x) == EXTPTRSXP || is_borrowed(vector)) return Rf_shallow_duplicate(vector);
  array_behind(unshared_vector(x)).hold();
  return x;
}

SEXP duplicate_array(SEXP x) {
  SEXP vector = resolved(x, "x");
  SEXP copy = PROTECT(duplicate_vector(vector));
  SHALLOW_DUPLICATE_ATTRIB(copy, TYPEOF(x) == EXTPTRSXP ? vector : x);
  UNPROTECT(1);
  return copy;
}

// ---- Routines ----

SEXP count_holders(SEXP x) { return from_dim(array_of(x, "x").storage->holders, "count"); }

bool is_foreign(SEXP x) { return array_of(x, "x").storage->is_foreign; }

bool is_exposed(SEXP x) { return array_of(x, "x").storage->is_exposed; }

bool writes_through(SEXP x) { return is_foreign(x) && !is_read_only(to_array(x, "x")); }

SEXP become_only_holder(SEXP x) {
  Array& array = array_of(x, "x");
  array.storage->forget_holders();
  array.hold();
  return R_NilValue;
}

SEXP take_own_copy(SEXP x) {
  SEXP vector = resolved(x, "x");
  Array& array = array_behind(vector);
  in_scope([&] { array.become(copy_for_writing(array)); });
  array.drop_r_copies();
  array.replaces_variable = array.is_variable;
  array.birth = next_birth();
  set_file(vector, R_NilValue);
  return x;
}

bool was_replaced_after(SEXP input, SEXP y) {
  const Array& variable = array_of(input, "input");
  return variable.replaces_variable && variable.birth > array_of(y, "y").birth;
}

}  // namespace longaxis
