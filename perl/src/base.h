/* Perl's API and the library's, for the functions that SWIG's typemaps call.
 *
 * Any of those may die, and may run Perl code: a tied variable, an overload or a signal handler.
 * So they keep nothing in memory that Perl code can reach, and take all their own from mortals.
 * `name` is what a message calls the value.
 */
#ifndef LXP_BASE_H
#define LXP_BASE_H

#include <EXTERN.h>
#include <longaxis.h>
#include <perl.h>
/* XSUB.h needs perl.h. */
#include <XSUB.h>

#if IVSIZE < 8
#error "LongAxis needs a Perl with 64-bit integers"
#endif

#endif
