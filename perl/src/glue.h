/* What the typemaps of SWIG's wrapper call.
 *
 * Any of these may die, and may run Perl code: a tied variable, an overload or a signal handler.
 * So they keep nothing in memory that Perl code can reach, and take all their own from mortals.
 * `name` is what a message calls the value.
 */
#ifndef LONGAXIS_GLUE_H
#define LONGAXIS_GLUE_H

#include <EXTERN.h>
#include <longaxis.h>
#include <perl.h>
/* XSUB.h needs perl.h. */
#include <XSUB.h>

#if IVSIZE < 8
#error "LongAxis needs a Perl with 64-bit integers"
#endif

/* ---- errors.c ---- */

/* Dies with the library's message, as bytes or decoded from UTF-8. */
_Noreturn void lxp_fail(pTHX_ lx_status status, bool in_characters);

/* Dies so, unless the status is LX_OK. */
void lxp_check(pTHX_ lx_status status);

/* Dies with a message of ours, in sv_setpvf's format. */
_Noreturn void lxp_refuse(pTHX_ lx_status status, const char* format, ...);

/* Dies with "NAME is GIVEN, but must be WANTED". */
_Noreturn void lxp_refuse_value(pTHX_ const char* name, SV* given, const char* wanted);

const char* lxp_describe(pTHX_ SV* given);
const char* lxp_item_name(pTHX_ const char* name, SSize_t position);

/* ---- calls.c ---- */

/* A library call during which Perl's signal handlers run. */
typedef struct lxp_call {
  lx_progress_callback outer_callback;
  void* outer_context;
  AV* pinned;         /* the mortals that the library is using */
  SV* exception;      /* what a handler died with */
  int jump;           /* nonzero if a handler called exit */
  bool in_characters; /* whether a message may quote an argument that is a character string */
} lxp_call;

void lxp_begin(lxp_call* call);
void lxp_end(pTHX_ lxp_call* call, lx_status status);

/* ---- objects.c ---- */

/* A mortal LongAxis::Array that owns the handle. */
SV* lxp_new_object(pTHX_ lx_array handle);

/* The handle behind a settled value, or NULL. */
lx_array lxp_find_array(pTHX_ SV* value);
lx_array lxp_to_array(pTHX_ SV* value, const char* name);

/* ---- scalars.c ---- */

/* A value that reads the same every time, and keeps what it refers to alive. */
SV* lxp_settle(pTHX_ SV* value);

/* A settled value, with an object that stands for a number replaced by that number. */
SV* lxp_numify(pTHX_ SV* value);

/* Whether a settled value is a string that is no number. */
bool lxp_is_text(pTHX_ SV* value);

/* Reads what lxp_numify() gave. A whole number below 2^53 counts as an integer, and a dualvar as
 * its number. */
bool lxp_read_number(pTHX_ SV* value, lx_value* number);

/* Whether this is a float that the dtype would take for an exact integer, though it is so large
 * that Perl may have rounded it. */
bool lxp_may_be_rounded(lx_value number, lx_dtype dtype);
_Noreturn void lxp_refuse_rounded(pTHX_ const char* name, lx_value number);

lx_value lxp_to_number(pTHX_ SV* value, const char* name);
int64_t lxp_to_int64(pTHX_ SV* value, const char* name);
uint64_t lxp_to_uint64(pTHX_ SV* value, const char* name);
SV* lxp_from_number(pTHX_ lx_value number);

/* ---- strings.c ---- */

/* A private copy of a string, or of an object's string form. */
SV* lxp_to_string(pTHX_ SV* value, const char* name);
const char* lxp_to_path(pTHX_ SV* value, const char* name);
const char* lxp_to_utf8(pTHX_ SV* value, const char* name);

/* The place of a value in a list of words. */
int32_t lxp_to_choice(pTHX_ SV* value, const char* name, AV* words);

lx_dtype lxp_to_dtype(pTHX_ SV* value, const char* name);
lx_order lxp_to_order(pTHX_ SV* value, const char* name);
lx_load_mode lxp_to_load_mode(pTHX_ SV* value, const char* name);
lx_device lxp_to_device(pTHX_ SV* value, const char* name);
SV* lxp_from_device(pTHX_ lx_device device);

/* ---- lists.c ---- */

/* The Perl array behind a settled value, or NULL. */
AV* lxp_find_list(SV* value);

/* A settled item; undef for one that is not there. */
SV* lxp_item(pTHX_ AV* list, SSize_t position);

/* Room for `count` items, until the caller's statement ends. */
void* lxp_scratch(pTHX_ SSize_t count, size_t item_bytes);

lx_dims lxp_to_dims(pTHX_ SV* value, const char* name);
lx_subscripts lxp_to_subscripts(pTHX_ SV* value, const char* name);
lx_member* lxp_to_members(pTHX_ SV* pairs, lx_dim_t* count);
/* undef stands for none given. */
lx_metadata lxp_to_metadata(pTHX_ SV* pairs);

/* Reads a settled "start:stop:step". */
bool lxp_read_range(pTHX_ SV* value, lx_range* range);

/* ---- packed.c ---- */

/* A mortal string whose bytes are not yet set, or NULL if the system has no room for it. */
SV* lxp_new_string(pTHX_ size_t length);

/* ---- nested.c ---- */

/* A mortal array of the numbers in nested lists. With LX_NO_DTYPE, they choose the dtype, and it
 * is `if_empty` if there are none. */
SV* lxp_from_nested(pTHX_ SV* nested, const char* name, lx_dtype dtype, lx_dtype if_empty);

/* ---- arguments.c ---- */

/* Reads a list of (name, type, value) for lx_invoke_list(). A choice has its words for a type. */
lx_argument* lxp_to_arguments(pTHX_ SV* triples, lx_dim_t* count);

#include "entries.h"

#endif
