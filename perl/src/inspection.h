#ifndef LXP_INSPECTION_H
#define LXP_INSPECTION_H

#include "base.h"

/* A value that reads the same every time, and keeps what it refers to alive. */
SV* lxp_settle(pTHX_ SV* value);

/* Whether a settled value is a string that is no number. */
bool lxp_is_text(pTHX_ SV* value);

/* The Perl array behind a settled value, or NULL. */
AV* lxp_find_list(SV* value);

/* A settled item; undef for one that is not there. */
SV* lxp_item(pTHX_ AV* list, SSize_t position);

#endif
