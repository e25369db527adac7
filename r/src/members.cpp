// The lists that file calls take and give: arrays by name, what a file says of them, its metadata
// and its labels.
#include "routines.h"
#include "types.h"

namespace longaxis {
namespace {

SEXP from_extents(lx_dims extents) {
  return extents.count == LX_NONE ? R_NilValue : from_dims(extents, "shape");
}

SEXP from_text(const char* text) { return text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING; }

double nearest_double(lx_value code) {
  if (code.kind == LX_KIND_NONE) return NA_REAL;
  return code.kind == LX_KIND_UINT ? static_cast<double>(code.as.unsigned_integer)
                                   : static_cast<double>(code.as.integer);
}

}  // namespace

SEXP from_member_infos(lx_member_info* infos, lx_dim_t count) {
  const char* fields[] = {"name", "dtype", "shape", "chunks", "na_code", "refusal", ""};
  SEXP table = PROTECT(Rf_mkNamed(VECSXP, fields));
  const auto column = [&](R_xlen_t place, SEXPTYPE type) {
    return SET_VECTOR_ELT(table, place, Rf_allocVector(type, count));
  };
  SEXP names = column(0, STRSXP);
  SEXP dtypes = column(1, STRSXP);
  SEXP shapes = column(2, VECSXP);
  SEXP chunks = column(3, VECSXP);
  SEXP codes = column(4, REALSXP);
  SEXP refusals = column(5, STRSXP);
  for (lx_dim_t i = 0; i < count; ++i) {
    const lx_member_info& info = infos[i];
    SET_STRING_ELT(names, i, from_text(info.name));
    SET_STRING_ELT(dtypes, i, from_text(info.refusal ? nullptr : traits_of(info.dtype).name));
    SET_VECTOR_ELT(shapes, i, from_extents(info.shape));
    SET_VECTOR_ELT(chunks, i, from_extents(info.chunks));
    REAL(codes)[i] = nearest_double(info.missing.code);
    SET_STRING_ELT(refusals, i, from_text(info.refusal));
  }
  lx_free_member_infos(infos);
  UNPROTECT(1);
  return table;
}

SEXP from_members(lx_member* members, lx_dim_t count) {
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

SEXP save_all(const char* path, SEXP arrays, bool compress, lx_metadata metadata, lx_dims chunks) {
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
  options.chunks = chunks;
  run([&] { return lx_save_all(path, members, count, &options); });
  UNPROTECT(1);
  return R_NilValue;
}

lx_texts to_texts(SEXP texts, const char* name) {
  if (Rf_isNull(texts)) return lx_texts_of(nullptr, LX_NONE);
  if (TYPEOF(texts) != STRSXP) fail(LX_INVALID_ARGUMENT, "%s must be a character vector", name);
  const R_xlen_t count = XLENGTH(texts);
  auto* items = temporary<const char*>(count);
  for (R_xlen_t i = 0; i < count; ++i) items[i] = Rf_translateCharUTF8(STRING_ELT(texts, i));
  return lx_texts_of(items, count);
}

SEXP from_texts(lx_texts texts) {
  SEXP strings = PROTECT(Rf_allocVector(STRSXP, texts.count));
  for (lx_dim_t i = 0; i < texts.count; ++i) SET_STRING_ELT(strings, i, from_text(texts.items[i]));
  lx_free_texts(texts);
  UNPROTECT(1);
  return strings;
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
