// Names and dimnames. They are R's own attributes, and here both are "labels": a list with a
// character vector or NULL for each axis.
#include "array.h"
#include "routines.h"

namespace longaxis {
namespace {

/// R keeps dimnames only beside a dim attribute, which cannot hold an extent past 2^31 - 1.
SEXP attribute_for(SEXP x) {
  if (Rf_isArray(x)) return R_DimNamesSymbol;
  const Array* array = find_array(x);
  return array && array->shape.count > 1 ? Rf_install("long_dimnames") : R_NamesSymbol;
}

bool are_empty(SEXP labels) {
  for (R_xlen_t axis = 0; axis < Rf_xlength(labels); ++axis) {
    if (!Rf_isNull(VECTOR_ELT(labels, axis))) return false;
  }
  return Rf_isNull(Rf_getAttrib(labels, R_NamesSymbol));
}

}  // namespace

SEXP labels_of(SEXP x) {
  SEXP attribute = attribute_for(x);
  SEXP value = Rf_getAttrib(x, attribute);
  if (attribute != R_NamesSymbol || Rf_isNull(value)) return value;
  SEXP labels = Rf_allocVector(VECSXP, 1);
  SET_VECTOR_ELT(labels, 0, value);
  return labels;
}

SEXP labelled(SEXP x, SEXP labels) {
  if (are_empty(labels)) return x;
  PROTECT(x);
  PROTECT(labels);
  if (!is_array(x) && MAYBE_REFERENCED(x)) x = Rf_shallow_duplicate(x);
  SEXP attribute = attribute_for(PROTECT(x));
  Rf_setAttrib(x, attribute, attribute == R_NamesSymbol ? VECTOR_ELT(labels, 0) : labels);
  UNPROTECT(3);
  return x;
}

SEXP labelled_like(SEXP x, SEXP model) {
  PROTECT(x);
  SEXP labels = labels_of(model);
  UNPROTECT(1);
  const Array* array = find_array(x);
  const bool has_other_axes =
      array && Rf_xlength(labels) != (array->shape.count > 1 ? array->shape.count : 1);
  return has_other_axes || Rf_xlength(x) != Rf_xlength(model) ? x : labelled(x, labels);
}

SEXP attributed_like(SEXP x, SEXP model) {
  if (is_array(model) && TYPEOF(model) != EXTPTRSXP && Rf_xlength(x) == XLENGTH(model)) {
    Rf_copyMostAttrib(model, PROTECT(x));
    UNPROTECT(1);
  }
  return labelled_like(x, model);
}

}  // namespace longaxis
