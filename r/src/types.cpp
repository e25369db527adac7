#include "types.h"

#include <cmath>
#include <cstring>
#include <iterator>
#include <map>

#include "array.h"
#include "dtypes.h"
#include "routines.h"

namespace longaxis {
namespace {

constexpr const char* r_type_names[] = {"logical", "integer", "double", "integer64"};

/// R's code asks for these all the time.
SEXP constant_string(const char* text) {
  static std::map<const char*, SEXP> made;
  SEXP& string = made[text];
  if (!string) {
    R_PreserveObject(string = Rf_mkString(text));
    MARK_NOT_MUTABLE(string);
  }
  return string;
}

SEXP from_r_type(RType r_type) { return constant_string(r_type_names[static_cast<int>(r_type)]); }

lx_value to_code(SEXP code) {
  if (Rf_isNull(code)) return lx_none();
  if ((TYPEOF(code) != REALSXP && TYPEOF(code) != INTSXP) || XLENGTH(code) != 1) {
    fail(LX_INVALID_ARGUMENT, "na_code must be one number");
  }
  const double number = number_at(code, 0);
  if (is_plain_number(code)) {
    return number < 0x1p63 ? lx_int(static_cast<int64_t>(number))
                           : lx_uint(static_cast<uint64_t>(number));
  }
  return to_value(code, "na_code");
}

/// A double where that is exact, and otherwise the bits in one, as bit64 keeps them.
SEXP from_code(lx_value code) {
  if (code.kind == LX_KIND_NONE) return R_NilValue;
  const int64_t integer = code.as.integer;
  const bool is_past_int64 = code.kind == LX_KIND_UINT && integer < 0;
  const bool is_exact = integer == INT64_MIN || std::abs(integer) < exact_limit;
  if (is_exact && !is_past_int64) return Rf_ScalarReal(static_cast<double>(integer));
  SEXP bits = PROTECT(Rf_allocVector(REALSXP, 1));
  std::memcpy(REAL(bits), &integer, sizeof integer);
  Rf_classgets(bits, PROTECT(Rf_mkString(is_past_int64 ? "c_uint64" : "integer64")));
  UNPROTECT(2);
  return bits;
}

}  // namespace

const DTypeTraits& traits_of(lx_dtype dtype) { return dtypes[dtype]; }

lx_dtype dtype_named(const char* name) {
  for (const DTypeTraits& each : dtypes) {
    if (std::strcmp(each.name, name) == 0) return static_cast<lx_dtype>(&each - dtypes);
  }
  fail(LX_INVALID_ARGUMENT, "there is no dtype \"%s\"", name);
}

bool is_float(lx_dtype dtype) { return std::isinf(traits_of(dtype).highest); }

lx_dtype narrowest_signed(double magnitude) {
  for (const lx_dtype dtype : {LX_INT8, LX_INT16, LX_INT32}) {
    if (magnitude <= traits_of(dtype).highest) return dtype;
  }
  return LX_NO_DTYPE;
}

Type Type::logical(bool with_na) {
  return with_na ? Type(LX_INT8, RType::logical).with_spare_code() : Type(LX_BOOL);
}

Type Type::in_r(RType r_type) {
  if (r_type == RType::real) return Type(LX_FLOAT64);
  return Type(r_type == RType::integer64 ? LX_INT64 : LX_INT32, r_type).with_spare_code();
}

Type Type::with_spare_code() const {
  Type coded(dtype, r_type);
  if (is_float(dtype)) return coded;
  const auto lowest = static_cast<int64_t>(traits_of(dtype).lowest);
  coded.na_code = lx_int(dtype == LX_UINT64 ? INT64_MAX : lowest);
  return coded;
}

bool Type::operator==(const Type& other) const {
  return dtype == other.dtype && r_type == other.r_type && is_coded() == other.is_coded() &&
         (!is_coded() || na_code.as.integer == other.na_code.as.integer);
}

RType to_r_type(SEXP name) {
  const char* text = to_utf8_text(name, "r_type");
  for (const char* const& each : r_type_names) {
    if (std::strcmp(each, text) == 0) return static_cast<RType>(&each - r_type_names);
  }
  fail(LX_INVALID_ARGUMENT, "there is no R type \"%s\"", text);
}

Type to_type(SEXP list) {
  Type type(dtype_named(to_utf8_text(field(list, "dtype"), "dtype")),
            to_r_type(field(list, "r_type")));
  type.na_code = to_code(field(list, "na_code"));
  type.code_is_given = Rf_asLogical(field(list, "code_is_given")) == TRUE;
  return type;
}

SEXP from_type(const Type& type) {
  const char* fields[] = {"dtype", "r_type", "na_code", "code_is_given", ""};
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, fields));
  SET_VECTOR_ELT(list, 0, constant_string(traits_of(type.dtype).name));
  SET_VECTOR_ELT(list, 1, from_r_type(type.r_type));
  SET_VECTOR_ELT(list, 2, from_code(type.na_code));
  SET_VECTOR_ELT(list, 3, Rf_ScalarLogical(type.code_is_given));
  UNPROTECT(1);
  return list;
}

// ---- Routines ----

SEXP array_type(SEXP x) { return from_type(array_of(x, "x").type); }
SEXP array_dtype(SEXP x) { return constant_string(traits_of(array_of(x, "x").type.dtype).name); }
SEXP array_r_type(SEXP x) { return from_r_type(array_of(x, "x").type.r_type); }
SEXP array_code(SEXP x) { return from_code(array_of(x, "x").type.na_code); }

SEXP describe_dtypes() {
  SEXP table = PROTECT(Rf_allocVector(VECSXP, std::size(dtypes)));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, std::size(dtypes)));
  const char* fields[] = {"bytes", "r_type", "lowest", "highest", "number", ""};
  for (const DTypeTraits& traits : dtypes) {
    const lx_dtype dtype = dtype_named(traits.name);
    SET_STRING_ELT(names, dtype, Rf_mkChar(traits.name));
    SEXP row = SET_VECTOR_ELT(table, dtype, Rf_mkNamed(VECSXP, fields));
    SET_VECTOR_ELT(row, 0, from_dim(traits.bytes, "size"));
    SET_VECTOR_ELT(row, 1, from_r_type(traits.r_type));
    SET_VECTOR_ELT(row, 2, Rf_ScalarReal(traits.lowest));
    SET_VECTOR_ELT(row, 3, Rf_ScalarReal(traits.highest));
    SET_VECTOR_ELT(row, 4, Rf_ScalarReal(dtype));
  }
  Rf_setAttrib(table, R_NamesSymbol, names);
  UNPROTECT(2);
  return table;
}

}  // namespace longaxis
