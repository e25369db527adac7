// Files of several arrays, as named lists, and their metadata.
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

SEXP save_all(const char* path, SEXP arrays, bool compress, lx_metadata metadata) {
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
  options.metadata = metadata;
  run([&] { return lx_save_all(path, members, count, &options); });
  UNPROTECT(1);
  return R_NilValue;
}

lx_metadata to_metadata(SEXP texts) {
  if (Rf_isNull(texts)) return {nullptr, LX_NONE};
  SEXP keys = PROTECT(Rf_getAttrib(texts, R_NamesSymbol));
  if (TYPEOF(texts) != STRSXP || Rf_xlength(keys) != XLENGTH(texts)) {
    fail(LX_INVALID_ARGUMENT, "metadata must be a named character vector");
  }
  const R_xlen_t count = XLENGTH(texts);
  auto* entries = temporary<lx_metadata_entry>(count);
  for (R_xlen_t i = 0; i < count; ++i) {
    entries[i] = {Rf_translateCharUTF8(STRING_ELT(keys, i)),
                  Rf_translateCharUTF8(STRING_ELT(texts, i))};
  }
  UNPROTECT(1);
  return {entries, count};
}

SEXP from_metadata(lx_metadata metadata) {
  SEXP texts = PROTECT(Rf_allocVector(STRSXP, metadata.count));
  SEXP keys = PROTECT(Rf_allocVector(STRSXP, metadata.count));
  for (lx_dim_t i = 0; i < metadata.count; ++i) {
    SET_STRING_ELT(keys, i, Rf_mkCharCE(metadata.items[i].key, CE_UTF8));
    SET_STRING_ELT(texts, i, Rf_mkCharCE(metadata.items[i].value, CE_UTF8));
  }
  lx_free_metadata(metadata);
  Rf_setAttrib(texts, R_NamesSymbol, keys);
  UNPROTECT(2);
  return texts;
}

}  // namespace longaxis
