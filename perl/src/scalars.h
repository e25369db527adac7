#ifndef LXP_SCALARS_H
#define LXP_SCALARS_H

#include "base.h"

/* A settled value, with an object that stands for a number replaced by that number. */
SV* lxp_numify(pTHX_ SV* value);

/* Reads what lxp_numify() gave. A whole number below 2^53 counts as an integer, and a dualvar as
 * its number. */
bool lxp_read_number(pTHX_ SV* value, lx_value* number);

/* Whether this is a float that the dtype would take for an exact integer, though it is so large
 * that Perl may have rounded it. */
bool lxp_may_be_rounded(lx_value number, lx_dtype dtype);
_Noreturn void lxp_refuse_rounded(pTHX_ const char* name, lx_value number);

lx_value lxp_to_number(pTHX_ SV* value, const char* name);
int64_t lxp_to_int64(pTHX_ SV* value, const char* name);
uint64_t lxp_to_uint64(pTHX_ SV* value, const char* name);
SV* lxp_from_number(pTHX_ lx_value number);

#endif
