#ifndef LXP_NESTED_H
#define LXP_NESTED_H

#include "base.h"

/* A mortal array of the numbers in nested lists. With LX_NO_DTYPE, they choose the dtype, and it
 * is `if_empty` if there are none. */
SV* lxp_from_nested(pTHX_ SV* nested, const char* name, lx_dtype dtype, lx_dtype if_empty);

#endif
