/* Sets one element of 2^32 + 9, and finds it again. */
#include <inttypes.h>
#include <longaxis.h>
#include <stdio.h>
#include <stdlib.h>

static void check(lx_status status) {
  if (status == LX_OK) return;
  fprintf(stderr, "%s\n", lx_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  const lx_dim_t size = (INT64_C(1) << 32) + 9, index = size - 4;
  lx_zeros_options options = lx_zeros_defaults();
  options.dtype = LX_INT8;

  lx_array x, sum, argmax;
  check(lx_zeros(lx_dims_of(&size, 1), &options, &x));
  check(lx_set(x, lx_dims_of(&index, 1), lx_int(7)));
  check(lx_sum(x, NULL, &sum));
  check(lx_argmax(x, NULL, &argmax));

  int64_t total, found;
  check(lx_read(sum, LX_ROW_MAJOR, 0, 1, &total));
  check(lx_read(argmax, LX_ROW_MAJOR, 0, 1, &found));
  printf("sum %" PRId64 ", argmax %" PRId64 "\n", total, found); /* sum 7, argmax 4294967301 */

  lx_release(argmax);
  lx_release(sum);
  lx_release(x);
  return EXIT_SUCCESS;
}
