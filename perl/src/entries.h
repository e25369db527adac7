/* The functions of ours that SWIG wraps beside the library's. An SV* result is mortal. */
#ifndef LXP_ENTRIES_H
#define LXP_ENTRIES_H

#include "base.h"

/* Makes an object that Storable has blessed into a view of x. */
void lxp_attach(SV* object, lx_array x);
bool lxp_is_array(SV* value);

/* Whether a value is a number, or a reference that may stand for numbers. */
bool lxp_is_numeric(SV* value);

/* `dtype` may be undef. */
SV* lxp_array(SV* values, SV* dtype);

/* Checked forms of a value, for Perl code that computes with it. */
lx_dim_t lxp_integer(SV* value, const char* name);
SV* lxp_bytes(SV* packed);

/* lx_set(), lx_read() and lx_write(), with the checks that Perl's values need. */
void lxp_set(lx_array x, lx_dims index, SV* value);
SV* lxp_read(lx_array x, lx_order order, lx_dim_t offset, lx_dim_t count);
void lxp_write(lx_array x, lx_order order, lx_dim_t offset, lx_dim_t count, SV* packed);

/* Whether the call of the running Perl sub is the left side of an assignment, such as = or +=. */
bool lxp_is_assigned_to(void);

/* Lets the overload of x see a left operand in parentheses, in code that is compiled later. */
void lxp_watch_repetition(void);

#endif
