/* What the program generated from the operator table's examples calls. */
#ifndef LONGAXIS_TESTS_CAPI_EXAMPLE_SUPPORT_H
#define LONGAXIS_TESTS_CAPI_EXAMPLE_SUPPORT_H

#include <longaxis.h>

/* An array of `count` elements in row-major order. It lives until example_summary(). */
lx_array example_array(lx_dtype dtype, lx_dims shape, const void* elements, lx_dim_t count);

/* Whether dtype, shape and values agree, floats to a relative 1e-14. Prints the first difference.
 * Both arrays live until example_summary(). */
bool example_matches(lx_array found, lx_array wanted);

/* The same for each array of a list that an operator gave, which it frees. */
bool example_list_matches(lx_arrays found, lx_arrays wanted);

void example_report(const char* name, bool ok);

/* Releases the arrays, prints the counts, and returns the program's exit status. */
int example_summary(void);

#endif
