#ifndef LXP_ERRORS_H
#define LXP_ERRORS_H

#include "base.h"

/* Dies with the library's message, as bytes or decoded from UTF-8. */
_Noreturn void lxp_fail(pTHX_ lx_status status, bool in_characters);

/* Dies so, unless the status is LX_OK. */
void lxp_check(pTHX_ lx_status status);

/* Dies with a message of ours, in sv_setpvf's format. */
_Noreturn void lxp_refuse(pTHX_ lx_status status, const char* format, ...);

/* Dies with "NAME is GIVEN, but must be WANTED". */
_Noreturn void lxp_refuse_value(pTHX_ const char* name, SV* given, const char* wanted);

const char* lxp_describe(pTHX_ SV* given);
const char* lxp_item_name(pTHX_ const char* name, SSize_t position);

#endif
