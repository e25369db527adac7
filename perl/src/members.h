#ifndef LXP_MEMBERS_H
#define LXP_MEMBERS_H

#include "base.h"

/* A mortal reference to a hash. */
SV* lxp_from_member_info(pTHX_ const lx_member_info* info);

#endif
