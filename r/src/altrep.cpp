// The ALTREP classes of arrays, and of the pieces in which they are serialized.
#include <algorithm>

#include "array.h"
#include "routines.h"

// It needs R's other headers first.
#include <R_ext/Altrep.h>

namespace longaxis {
namespace {

R_altrep_class_t logical_class;
R_altrep_class_t integer_class;
R_altrep_class_t real_class;
R_altrep_class_t piece_class;

template <class T>
T element(SEXP vector, R_xlen_t place) {
  return *static_cast<const T*>(elements_from(vector, place).first);
}

template <class T>
R_xlen_t region(SEXP vector, R_xlen_t first, R_xlen_t count, T* to) {
  count = std::min(count, array_behind(vector).size - first);
  for (R_xlen_t done = 0; done < count;) {
    const auto [from, available] = elements_from(vector, first + done);
    done =
        std::copy_n(static_cast<const T*>(from), std::min(available, count - done), to + done) - to;
  }
  return count;
}

/// R does the work, once it is known that the result has room.
SEXP coerce(SEXP vector, int type) {
  const Array& x = array_behind(vector);
  check_room(x.size, type == LGLSXP || type == INTSXP ? 4 : 8);
  return nullptr;
}

/// Without our class it is only a vector, which should not need the package to be read.
SEXP serialized_state(SEXP vector) {
  if (!Rf_inherits(vector, "longaxis")) return nullptr;
  SEXP face = PROTECT(array_behind(vector).handle ? borrowed(vector) : vector);
  const Array& x = array_behind(vector);
  SEXP type = PROTECT(from_type(x.type));
  SEXP shape = PROTECT(from_dims(x.shape, "shape"));
  SEXP state = call_r("serial_state", {x.handle ? face : R_NilValue, type, shape,
                                       x.is_freed ? R_NilValue : file_of(vector)});
  UNPROTECT(3);
  return state;
}

void set_common_methods(R_altrep_class_t kind) {
  R_set_altrep_Length_method(kind, [](SEXP x) -> R_xlen_t { return array_behind(x).size; });
  R_set_altrep_Duplicate_method(kind, [](SEXP x, Rboolean) {
    // A base function's dropped duplicates may each have a copy, and nothing else would free them.
    collect_if_due();
    return duplicate_vector(x);
  });
  R_set_altrep_Coerce_method(kind, coerce);
  R_set_altrep_Serialized_state_method(kind, serialized_state);
  R_set_altrep_Unserialize_method(
      kind, [](SEXP, SEXP state) { return call_r("restore_array", {state}); });
  R_set_altvec_Dataptr_method(kind, data_pointer);
}

/// A piece is an empty vector whose serial form is some of an array's bytes. See R/serial.R.
void set_piece_methods(R_altrep_class_t kind) {
  R_set_altrep_Length_method(kind, [](SEXP) -> R_xlen_t { return 0; });
  R_set_altrep_Serialized_state_method(
      kind, [](SEXP piece) { return call_r("piece_state", {R_altrep_data1(piece)}); });
  R_set_altrep_Unserialize_method(
      kind, [](SEXP, SEXP state) { return call_r("restore_piece", {state}); });
}

}  // namespace

bool is_our_vector(SEXP x) {
  return R_altrep_inherits(x, real_class) || R_altrep_inherits(x, integer_class) ||
         R_altrep_inherits(x, logical_class);
}

SEXP new_vector(RType r_type, SEXP pointer, SEXP borrowed) {
  if (r_type == RType::logical) return R_new_altrep(logical_class, pointer, borrowed);
  return R_new_altrep(r_type == RType::integer ? integer_class : real_class, pointer, borrowed);
}

// ---- Routines ----

SEXP register_classes(SEXP dll_info) {
  auto* dll = static_cast<DllInfo*>(R_ExternalPtrAddr(dll_info));
  // Arrays outlive the namespace, and must still be ours when it is loaded again.
  if (!R_SEXP(real_class)) {
    // These names are part of the serial form.
    logical_class = R_make_altlogical_class("logical_array", "longaxis", dll);
    integer_class = R_make_altinteger_class("integer_array", "longaxis", dll);
    real_class = R_make_altreal_class("double_array", "longaxis", dll);
    piece_class = R_make_altraw_class("piece", "longaxis", dll);
    note_forks();
  }
  for (const R_altrep_class_t kind : {logical_class, integer_class, real_class}) {
    set_common_methods(kind);
  }
  set_piece_methods(piece_class);
  R_set_altlogical_Elt_method(logical_class, element<int>);
  R_set_altlogical_Get_region_method(logical_class, region<int>);
  R_set_altinteger_Elt_method(integer_class, element<int>);
  R_set_altinteger_Get_region_method(integer_class, region<int>);
  R_set_altreal_Elt_method(real_class, element<double>);
  R_set_altreal_Get_region_method(real_class, region<double>);
  return R_NilValue;
}

SEXP new_piece(SEXP description) { return R_new_altrep(piece_class, description, R_NilValue); }

}  // namespace longaxis
