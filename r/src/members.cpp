// Files of several arrays, as named lists.
#include "routines.h"

namespace longaxis {

SEXP load_all(const char* path, lx_load_mode mode) {
  lx_member* members = nullptr;
  lx_dim_t count = 0;
  lx_load_all_options options = lx_load_all_defaults();
  options.mode = mode;
  run([&] { return lx_load_all(path, &options, &members, &count); });
  SEXP arrays = PROTECT(Rf_allocVector(VECSXP, count));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
  for (lx_dim_t i = 0; i < count; ++i) {
    SET_VECTOR_ELT(arrays, i, from_array(members[i].array));
    SET_STRING_ELT(names, i, Rf_mkCharCE(members[i].name, CE_UTF8));
  }
  lx_free_members(members);
  Rf_setAttrib(arrays, R_NamesSymbol, names);
  UNPROTECT(2);
  return arrays;
}

SEXP save_all(const char* path, SEXP arrays, bool compress) {
  SEXP names = PROTECT(Rf_getAttrib(arrays, R_NamesSymbol));
  if (TYPEOF(arrays) != VECSXP || Rf_xlength(names) != XLENGTH(arrays)) {
    fail(LX_INVALID_ARGUMENT, "arrays must be a named list");
  }
  const R_xlen_t count = XLENGTH(arrays);
  auto* members = temporary<lx_member>(count);
  for (R_xlen_t i = 0; i < count; ++i) {
    const char* name = Rf_translateCharUTF8(STRING_ELT(names, i));
    members[i] = {name, to_array(VECTOR_ELT(arrays, i), "an element of arrays")};
  }
  lx_save_all_options options = lx_save_all_defaults();
  options.compress = compress;
  run([&] { return lx_save_all(path, members, count, &options); });
  UNPROTECT(1);
  return R_NilValue;
}

}  // namespace longaxis
