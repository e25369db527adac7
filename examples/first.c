/* Sets one element of 2^32 + 9, and finds it again. */
#include <inttypes.h>
#include <longaxis.h>
#include <stdio.h>
#include <stdlib.h>

static lx_status run(void) {
  LX_SCOPE; /* releases the three arrays, on any return */
  const lx_dim_t size = (INT64_C(1) << 32) + 9, index = size - 4;
  lx_zeros_options options = lx_zeros_defaults();
  options.dtype = LX_INT8;

  lx_array x, sum, argmax;
  LX_TRY(lx_zeros(lx_dims_of(&size, 1), &options, &x));
  LX_TRY(lx_set(x, lx_dims_of(&index, 1), lx_int(7)));
  LX_TRY(lx_sum(x, NULL, &sum));
  LX_TRY(lx_argmax(x, NULL, &argmax));

  int64_t total, found;
  LX_TRY(lx_read(sum, LX_ROW_MAJOR, 0, 1, &total));
  LX_TRY(lx_read(argmax, LX_ROW_MAJOR, 0, 1, &found));
  printf("sum %" PRId64 ", argmax %" PRId64 "\n", total, found); /* sum 7, argmax 4294967301 */
  return LX_OK;
}

int main(void) {
  if (run() == LX_OK) return EXIT_SUCCESS;
  fprintf(stderr, "%s\n", lx_last_error());
  return EXIT_FAILURE;
}
