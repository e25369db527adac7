/* Numbers, which cross whole or not at all. */
#include "scalars.h"

#include <math.h>

#include "entries.h"
#include "errors.h"
#include "inspection.h"
#include "objects.h"
#include "text.h"

/* From here on, a double stands for more than one integer. */
static const double first_inexact = 0x1p53;

SV* lxp_numify(pTHX_ SV* value) {
  value = lxp_settle(aTHX_ value);
  if (!SvROK(value)) return value;

  lx_array x = lxp_find_array(aTHX_ value);
  if (x) {
    lx_value only = lx_none();
    const bool has_no_axes = lx_get(x, lx_dims_of(NULL, 0), &only) == LX_OK;
    return has_no_axes ? lxp_from_number(aTHX_ only) : value;
  }
  if (!SvAMAGIC(value)) return value;
  /* Its numeric form may be rounded, where its digits are not. */
  if (sv_derived_from(value, "Math::BigInt")) {
    SV* digits = lxp_to_string(aTHX_ value, "the number");
    if (!lxp_is_text(aTHX_ digits)) return digits;
  }
  SV* converted = AMG_CALLunary(value, numer_amg);
  SV* number = converted ? lxp_settle(aTHX_ converted) : value;
  return lxp_is_text(aTHX_ number) ? value : number;
}

static lx_value of_unsigned(UV natural) {
  return natural > INT64_MAX ? lx_uint(natural) : lx_int((int64_t)natural);
}

static bool is_negative_zero(double real) { return real == 0 && signbit(real); }

static lx_value of_real(double real) {
  const bool is_integer = fabs(real) < first_inexact && real == trunc(real);
  return is_integer && !is_negative_zero(real) ? lx_int((int64_t)real) : lx_float(real);
}

static bool read_text(pTHX_ SV* text, lx_value* number) {
  UV magnitude = 0;
  const int form = grok_number(SvPVX(text), SvCUR(text), &magnitude);
  if (!form) return false;
  if (form == IS_NUMBER_IN_UV) {
    *number = of_unsigned(magnitude);
  } else if (form == (IS_NUMBER_IN_UV | IS_NUMBER_NEG) && magnitude <= (UV)INT64_MAX + 1) {
    *number = lx_int((int64_t)(0 - magnitude));
  } else {
    *number = of_real((double)my_atof(SvPVX(text)));
  }
  return true;
}

bool lxp_read_number(pTHX_ SV* value, lx_value* number) {
  if (SvIsBOOL(value)) {
    *number = lx_bool(SvTRUE_nomg(value));
  } else if (SvNOK(value) && (!SvIOK(value) || is_negative_zero((double)SvNVX(value)))) {
    *number = of_real((double)SvNVX(value));
  } else if (SvIOK(value)) {
    *number = SvIsUV(value) ? of_unsigned(SvUVX(value)) : lx_int(SvIVX(value));
  } else {
    return SvPOK(value) && read_text(aTHX_ value, number);
  }
  return true;
}

bool lxp_may_be_rounded(lx_value number, lx_dtype dtype) {
  if (number.kind != LX_KIND_FLOAT || (dtype != LX_INT64 && dtype != LX_UINT64)) return false;
  return fabs(number.as.real) >= first_inexact && fabs(number.as.real) < 0x1p64;
}

void lxp_refuse_rounded(pTHX_ const char* name, lx_value number) {
  lxp_refuse(aTHX_ LX_OVERFLOW,
             "%s is about %.0" NVff
             ", which is not an exact 64-bit integer; from 2^53 on, give one as an integer, a "
             "decimal string or a Math::BigInt, and not as a float",
             name, (NV)number.as.real);
}

lx_value lxp_to_number(pTHX_ SV* value, const char* name) {
  value = lxp_numify(aTHX_ value);
  lx_value number = lx_none();
  if (!lxp_read_number(aTHX_ value, &number)) lxp_refuse_value(aTHX_ name, value, "a number");
  return number;
}

/* An int, a uint, or a float that no 64-bit integer holds. */
static lx_value to_whole(pTHX_ SV* value, const char* name) {
  lx_value number = lx_none();
  if (!lxp_read_number(aTHX_ value, &number) ||
      (number.kind == LX_KIND_FLOAT && number.as.real != trunc(number.as.real))) {
    lxp_refuse_value(aTHX_ name, value, "an integer");
  }
  if (lxp_may_be_rounded(number, LX_INT64)) lxp_refuse_rounded(aTHX_ name, number);
  if (number.kind == LX_KIND_FLOAT && number.as.real == 0) return lx_int(0);
  return number.kind == LX_KIND_BOOL ? lx_int(number.as.integer) : number;
}

static _Noreturn void refuse_overflow(pTHX_ const char* name, SV* value, const char* dtype) {
  const char* description = lxp_describe(aTHX_ value);
  lxp_refuse(aTHX_ LX_OVERFLOW, "%s is %s, which %s cannot hold", name, description, dtype);
}

int64_t lxp_to_int64(pTHX_ SV* value, const char* name) {
  value = lxp_numify(aTHX_ value);
  const lx_value number = to_whole(aTHX_ value, name);
  if (number.kind != LX_KIND_INT) refuse_overflow(aTHX_ name, value, "int64");
  return number.as.integer;
}

uint64_t lxp_to_uint64(pTHX_ SV* value, const char* name) {
  value = lxp_numify(aTHX_ value);
  const lx_value number = to_whole(aTHX_ value, name);
  if (number.kind == LX_KIND_FLOAT || (number.kind == LX_KIND_INT && number.as.integer < 0)) {
    refuse_overflow(aTHX_ name, value, "uint64");
  }
  return number.as.unsigned_integer;
}

SV* lxp_from_number(pTHX_ lx_value number) {
  switch (number.kind) {
    case LX_KIND_FLOAT:
      return sv_2mortal(newSVnv(number.as.real));
    case LX_KIND_UINT:
      return sv_2mortal(newSVuv(number.as.unsigned_integer));
    default:
      return sv_2mortal(newSViv(number.as.integer));
  }
}

bool lxp_is_numeric(SV* value) {
  dTHX;
  value = lxp_settle(aTHX_ value);
  return SvOK(value) && !lxp_is_text(aTHX_ value);
}

lx_dim_t lxp_integer(SV* value, const char* name) {
  dTHX;
  return lxp_to_int64(aTHX_ value, name);
}
