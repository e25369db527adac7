#ifndef LXP_ARRAYS_H
#define LXP_ARRAYS_H

#include "base.h"

lx_array lxp_to_array(pTHX_ SV* value, const char* name);

#endif
