// R values as the C ABI's, and back. A number crosses whole or not at all.
#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstring>

#include "array.h"
#include "routines.h"

namespace longaxis {
namespace {

[[noreturn]] void refuse(const char* name, const char* wanted) {
  fail(LX_INVALID_ARGUMENT, "%s must be %s", name, wanted);
}

bool is_numeric(SEXP value) { return TYPEOF(value) == REALSXP || TYPEOF(value) == INTSXP; }

lx_dim_t dim_at(SEXP value, R_xlen_t place, const char* name) {
  if (!is_numeric(value) || place >= XLENGTH(value) || !is_whole(number_at(value, place))) {
    refuse(name, "whole and below 2^53");
  }
  return static_cast<lx_dim_t>(number_at(value, place));
}

int32_t enum_at(SEXP value, R_xlen_t place, const char* name) {
  const lx_dim_t number = dim_at(value, place, name);
  if (number < INT32_MIN || number > INT32_MAX) refuse(name, "below 2^31");
  return static_cast<int32_t>(number);
}

/// A start, a stop and a step, where a stop of -1 is the one before position 0.
lx_range range_at(SEXP value, R_xlen_t place, const char* name) {
  const lx_dim_t stop = dim_at(value, place + 1, name);
  return {dim_at(value, place, name), stop < 0 ? LX_NONE : stop, dim_at(value, place + 2, name)};
}

/// Four numbers to a subscript: its kind and its range.
lx_subscripts to_subscripts(SEXP value, const char* name) {
  const R_xlen_t count = XLENGTH(value) / 4;
  auto* items = temporary<lx_subscript>(count);
  for (R_xlen_t i = 0; i < count; ++i) {
    items[i] = {enum_at(value, 4 * i, name), range_at(value, 4 * i + 1, name)};
  }
  return {items, count};
}

lx_arrays to_arrays(SEXP list, const char* name) {
  auto* items = temporary<lx_array>(XLENGTH(list));
  for (R_xlen_t i = 0; i < XLENGTH(list); ++i) items[i] = to_array(VECTOR_ELT(list, i), name);
  return {items, XLENGTH(list)};
}

lx_value to_scalar(SEXP value) {
  const double number = number_at(value, 0);
  int64_t bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  if (Rf_inherits(value, "c_uint64")) return lx_uint(bits);
  if (Rf_inherits(value, "integer64")) return bits == INT64_MIN ? lx_float(NA_REAL) : lx_int(bits);
  const bool is_integer = is_whole(number) && !(number == 0 && std::signbit(number));
  return is_integer ? lx_int(static_cast<int64_t>(number)) : lx_float(number);
}

SEXP to_text(SEXP value, const char* name) {
  if (TYPEOF(value) != STRSXP || XLENGTH(value) != 1 || STRING_ELT(value, 0) == NA_STRING) {
    refuse(name, "one string");
  }
  return STRING_ELT(value, 0);
}

}  // namespace

Dims::Dims(lx_dims dims) : count(dims.count) {
  if (count > LX_MAX_RANK) fail(LX_INVALID_ARGUMENT, "an array has at most %d axes", LX_MAX_RANK);
  std::copy_n(dims.items, count, items);
}

Dims::Dims(std::initializer_list<lx_dim_t> numbers) {
  for (const lx_dim_t number : numbers) push_back(number);
}

Dims Dims::filled(lx_dim_t count, lx_dim_t number) {
  Dims dims;
  while (dims.count < count) dims.push_back(number);
  return dims;
}

bool Dims::operator==(const Dims& other) const {
  return std::equal(begin(), end(), other.begin(), other.end());
}

lx_dim_t Dims::product() const {
  lx_dim_t total = 1;
  for (const lx_dim_t number : *this) {
    if (__builtin_mul_overflow(total, number, &total))
      fail(LX_OVERFLOW, "that is over 2^63 - 1 elements");
  }
  return total;
}

bool is_whole(double number) {
  return std::trunc(number) == number && std::fabs(number) < static_cast<double>(exact_limit);
}

bool is_plain_number(SEXP value) { return is_numeric(value) && !Rf_isObject(value); }

double number_at(SEXP value, R_xlen_t place) {
  if (TYPEOF(value) == REALSXP) return REAL_ELT(value, place);
  const int number = INTEGER_ELT(value, place);
  return number == NA_INTEGER ? NA_REAL : number;
}

SEXP field(SEXP list, const char* name) {
  SEXP names = TYPEOF(list) == VECSXP ? Rf_getAttrib(list, R_NamesSymbol) : R_NilValue;
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

bool to_flag(SEXP value, const char* name) {
  if (TYPEOF(value) != LGLSXP || XLENGTH(value) != 1 || LOGICAL_ELT(value, 0) == NA_LOGICAL) {
    refuse(name, "TRUE or FALSE");
  }
  return LOGICAL_ELT(value, 0) != 0;
}

lx_dim_t to_dim(SEXP value, const char* name) { return dim_at(value, 0, name); }

lx_dims to_dims(SEXP value, const char* name) {
  if (!is_numeric(value)) refuse(name, "numeric");
  auto* items = temporary<lx_dim_t>(XLENGTH(value));
  for (R_xlen_t i = 0; i < XLENGTH(value); ++i) items[i] = dim_at(value, i, name);
  return {items, XLENGTH(value)};
}

int32_t to_enum(SEXP value, const char* name) { return enum_at(value, 0, name); }

lx_device to_device(SEXP value, const char* name) {
  return {enum_at(value, 0, name), enum_at(value, 1, name)};
}

lx_value to_value(SEXP value, const char* name) {
  if (Rf_isNull(value)) return lx_none();
  if (is_array(value)) return lx_array_value(to_array(value, name));
  if (TYPEOF(value) == VECSXP) return lx_arrays_value(to_arrays(value, name));
  if (TYPEOF(value) == LGLSXP) return lx_bool(to_flag(value, name));
  if (TYPEOF(value) == STRSXP) return lx_int(dtype_named(to_utf8_text(value, name)));
  if (!is_numeric(value)) refuse(name, "a number or an array");
  if (Rf_inherits(value, "c_subscripts")) return lx_subscripts_value(to_subscripts(value, name));
  if (Rf_inherits(value, "c_range")) return lx_range_value(range_at(value, 0, name));
  if (Rf_inherits(value, "c_device")) return lx_device_value(to_device(value, name));
  return XLENGTH(value) == 1 ? to_scalar(value) : lx_dims_value(to_dims(value, name));
}

const char* to_native_text(SEXP value, const char* name) {
  return Rf_isNull(value) ? nullptr : Rf_translateChar(to_text(value, name));
}

const char* to_utf8_text(SEXP value, const char* name) {
  return Rf_translateCharUTF8(to_text(value, name));
}

SEXP from_dim(lx_dim_t value, const char* name) { return from_dims({&value, 1}, name); }

SEXP from_dims(lx_dims dims, const char* name) {
  SEXP numbers = Rf_allocVector(REALSXP, dims.count);
  for (lx_dim_t i = 0; i < dims.count; ++i) {
    const lx_dim_t number = dims.items[i];
    if (number <= -exact_limit || number >= exact_limit) {
      fail(LX_OVERFLOW, "the %s is %" PRId64 ", but R counts exactly only below 2^53", name,
           number);
    }
    REAL(numbers)[i] = static_cast<double>(number);
  }
  return numbers;
}

}  // namespace longaxis
