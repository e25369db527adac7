#ifndef LXP_TEXT_H
#define LXP_TEXT_H

#include "base.h"

/* A private copy of a string, or of an object's string form. */
SV* lxp_to_string(pTHX_ SV* value, const char* name);
const char* lxp_to_path(pTHX_ SV* value, const char* name);
const char* lxp_to_utf8(pTHX_ SV* value, const char* name);
/* A character string, which is not mortal. */
SV* lxp_new_text(pTHX_ const char* utf8);

/* The place of a value in a list of words. */
int32_t lxp_to_choice(pTHX_ SV* value, const char* name, AV* words);

lx_dtype lxp_to_dtype(pTHX_ SV* value, const char* name);
lx_order lxp_to_order(pTHX_ SV* value, const char* name);
lx_load_mode lxp_to_load_mode(pTHX_ SV* value, const char* name);
lx_device lxp_to_device(pTHX_ SV* value, const char* name);
SV* lxp_from_device(pTHX_ lx_device device);

#endif
