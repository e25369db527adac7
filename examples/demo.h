/* What the parts of the demo share. */
#ifndef LONGAXIS_EXAMPLES_DEMO_H
#define LONGAXIS_EXAMPLES_DEMO_H

#include <longaxis.h>

/* clang-format off */
#define DEMO_FUNCTIONS(X)                                                                     \
  X(version) X(simd_target) X(threads) X(last_error) X(dtype_describe) X(memory_limit)        \
  X(set_memory_limit) X(set_progress) X(release) X(array_dtype) X(array_rank) X(array_size)   \
  X(array_shape) X(get) X(set) X(load) X(arange) X(broadcast_to) X(reshape) X(sum) X(min)     \
  X(max) X(argmax) X(topk) X(cumsum) X(insert)
/* clang-format on */

/* The functions that dlsym found: lx.sum is lx_sum. */
extern struct library {
#define DECLARE(name) __typeof__(lx_##name)*(name);
  DEMO_FUNCTIONS(DECLARE)
#undef DECLARE
} lx;

/* Fills in `lx`, and holds the library's budget to the memory that the system has available. */
void open_library(void);

/* Exits with the library's message unless `status` is LX_OK. */
void check(lx_status status);

lx_dim_t size_of(lx_array x);
lx_dtype dtype_of(lx_array x);
double bytes_of(lx_array x);

/* The element at a flat position. */
lx_value element(lx_array x, lx_dim_t position);
void print_value(lx_value value);

/* A line of the report is start_clock(), the call, stop_clock(), the answer, and verdict(). While
 * the clock runs, progress shows if stderr is a terminal.
 *
 * stop_clock() prints the time, and the rate at which `input` was read and `*output` written. It
 * returns false, and ends the line, if the call was refused for lack of memory. */
void start_clock(void);
bool stop_clock(const char* name, lx_status status, lx_array input, const lx_array* output);
void verdict(bool right);

/* EXIT_FAILURE if any verdict went against the library. */
int exit_status(void);

void report_on_file(const char* path);

#endif
