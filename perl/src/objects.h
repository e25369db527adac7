#ifndef LXP_OBJECTS_H
#define LXP_OBJECTS_H

#include "base.h"

/* A mortal LongAxis::Array that owns the handle. */
SV* lxp_new_object(pTHX_ lx_array handle);

/* The handle behind a settled value, or NULL. */
lx_array lxp_find_array(pTHX_ SV* value);

/* Makes a blessed scalar the owner of a handle. */
void lxp_give_handle(pTHX_ SV* referent, lx_array handle);

#endif
