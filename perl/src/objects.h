#ifndef LXP_OBJECTS_H
#define LXP_OBJECTS_H

#include "base.h"

/* A mortal LongAxis::Array that owns the handle. */
SV* lxp_new_object(pTHX_ lx_array handle);

/* The handle behind a settled value, or NULL. */
lx_array lxp_find_array(pTHX_ SV* value);

/* Makes a blessed scalar into a view of x. */
void lxp_share_with(pTHX_ SV* referent, lx_array x);

#endif
