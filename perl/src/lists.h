#ifndef LXP_LISTS_H
#define LXP_LISTS_H

#include "base.h"

lx_dims lxp_to_dims(pTHX_ SV* value, const char* name);
lx_subscripts lxp_to_subscripts(pTHX_ SV* value, const char* name);
/* Of a settled list, or one string. */
lx_texts lxp_to_texts(pTHX_ SV* value, const char* name);
lx_member* lxp_to_members(pTHX_ SV* pairs, lx_dim_t* count);
/* undef stands for none given. */
lx_metadata lxp_to_metadata(pTHX_ SV* pairs);
/* undef, or a list of the code and whether the other elements are truth values. */
lx_missing lxp_to_missing(pTHX_ SV* pair);

/* Reads a settled "start:stop:step". */
bool lxp_read_range(pTHX_ SV* value, lx_range* range);

#endif
