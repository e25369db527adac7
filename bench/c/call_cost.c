/* Times two small calls and a large one. Each binding has a program that makes the same. */
#include <longaxis.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MICROS_FOR_EACH = 3000000, SMALL_CALLS = 2000 };

static void check(lx_status status) {
  if (status == LX_OK) return;
  fprintf(stderr, "%s\n", lx_last_error());
  exit(1);
}

static lx_array ones(lx_dim_t size) {
  lx_ones_options options = lx_ones_defaults();
  options.dtype = LX_FLOAT32;
  lx_array x;
  check(lx_ones(lx_dims_of(&size, 1), &options, &x));
  return x;
}

static lx_status add(lx_array x, lx_array* result) {
  return lx_add(lx_array_value(x), lx_array_value(x), NULL, result);
}

static lx_status sum(lx_array x, lx_array* result) { return lx_sum(x, NULL, result); }

static double now_in_micros(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void time_calls(const char* name, int calls, lx_status call(lx_array, lx_array*),
                       lx_array x) {
  double best = INFINITY;
  for (const double end = now_in_micros() + MICROS_FOR_EACH; now_in_micros() < end;) {
    const double start = now_in_micros();
    for (int i = 0; i < calls; ++i) {
      lx_array result;
      check(call(x, &result));
      check(lx_release(result));
    }
    const double micros = now_in_micros() - start;
    if (micros < best) best = micros;
  }
  printf("%-22s %12.3f us\n", name, best / calls);
}

int main(void) {
  lx_array small = ones(16);
  lx_array large = ones(INT64_C(1) << 28);
  time_calls("add, 16 elements", SMALL_CALLS, add, small);
  time_calls("sum, 16 elements", SMALL_CALLS, sum, small);
  time_calls("sum, 2^28 elements", 1, sum, large);
  return lx_release(small) || lx_release(large);
}
