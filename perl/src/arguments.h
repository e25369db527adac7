#ifndef LXP_ARGUMENTS_H
#define LXP_ARGUMENTS_H

#include "base.h"

/* Reads a list of (name, type, value) for lx_invoke_list(). A choice has its words for a type. */
lx_argument* lxp_to_arguments(pTHX_ SV* triples, lx_dim_t* count);

#endif
