// What the serial form of a mapped array is made from: its file, and its place in that.
#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>

#include "array.h"
#include "elements.h"
#include "routines.h"

namespace longaxis {
namespace {

lx_dim_t offset_of(const Array& x) {
  lx_dim_t bytes = 0;
  check(lx_array_offset(x.handle, &bytes));
  return bytes;
}

SEXP as_text(long long number, unsigned fraction = 0) {
  char text[48];
  std::snprintf(text, sizeof text, "%lld.%09u", number, fraction);
  return Rf_mkChar(text);
}

}  // namespace

Typed for_one_pass(const Array& x) {
  if (!x.type.is_coded() || !reads_stored(x.handle)) return {x.handle, x.type};
  return {converted(x, doubles, "x"), doubles};
}

// ---- Routines ----

SEXP file_identity(const char* path) {
  struct statx facts = {};
  if (statx(AT_FDCWD, path, 0, STATX_BASIC_STATS | STATX_BTIME, &facts) != 0) return R_NilValue;
  const char* fields[] = {"inode", "created", "size", "modified", ""};
  SEXP identity = PROTECT(Rf_mkNamed(STRSXP, fields));
  SET_STRING_ELT(identity, 0, as_text(static_cast<long long>(facts.stx_ino)));
  SET_STRING_ELT(identity, 1, as_text(facts.stx_btime.tv_sec, facts.stx_btime.tv_nsec));
  SET_STRING_ELT(identity, 2, as_text(static_cast<long long>(facts.stx_size)));
  SET_STRING_ELT(identity, 3, as_text(facts.stx_mtime.tv_sec, facts.stx_mtime.tv_nsec));
  UNPROTECT(1);
  return identity;
}

SEXP mark_as_mapped(SEXP x, SEXP file) {
  SEXP vector = resolved(x, "x");
  Storage& storage = *array_behind(vector).storage;
  storage.is_foreign = true;
  check(lx_array_stored(array_behind(vector).handle, &storage.is_decoded));
  storage.is_exposed = !storage.is_decoded;
  storage.start = offset_of(array_behind(vector));
  set_file(vector, file);
  return x;
}

SEXP mapped_file(SEXP x) { return file_of(resolved(x, "x")); }

SEXP offset_in_file(SEXP x) {
  const Array& array = array_of(x, "x");
  if (array.size == 0) return from_dim(0, "offset");
  const lx_dim_t bytes = offset_of(array) - array.storage->start;
  return from_dim(bytes / traits_of(array.type.dtype).bytes, "offset");
}

SEXP strided_view(SEXP x, lx_dim_t offset, lx_dims shape, lx_dims strides, bool read_only) {
  SEXP source = resolved(x, "x");
  const Array& array = array_behind(source);
  if (shape.count != strides.count) fail(LX_INVALID_ARGUMENT, "each axis needs a stride");
  lx_array view = nullptr;
  check(lx_strided_view(array.handle, offset, shape, strides.items, read_only, &view));
  return to_r({view, array.type}, source);
}

SEXP with_code_for_file(SEXP x) {
  SEXP source = resolved(x, "x");
  const Array& array = array_behind(source);
  const bool is_logical = array.type.is_coded() && array.type.r_type == RType::logical;
  lx_array coded = nullptr;
  check(lx_with_missing(array.handle, {array.type.na_code, is_logical}, &coded));
  return intermediate(to_r({coded, array.type}, source));
}

SEXP create_file(const char* path, lx_dims shape, SEXP type, lx_order order, bool overwrite) {
  const Type wanted = to_type(type);
  lx_create_file_options options = lx_create_file_defaults();
  options.dtype = wanted.dtype;
  options.order = order;
  options.overwrite = overwrite;
  options.missing.code = wanted.na_code;
  lx_array x = nullptr;
  run([&] { return lx_create_file(path, shape, &options, &x); });
  return to_r({x, wanted});
}

}  // namespace longaxis
