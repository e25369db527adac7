#ifndef LXP_SCRATCH_H
#define LXP_SCRATCH_H

#include "base.h"

/* A mortal string whose bytes are not yet set, or NULL if the system has no room for it. */
SV* lxp_new_string(pTHX_ size_t length);

/* Room for `count` items, until the caller's statement ends. */
void* lxp_scratch(pTHX_ SSize_t count, size_t item_bytes);

#endif
