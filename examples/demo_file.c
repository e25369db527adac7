/* The demo on a .npy file, taken flat. No closed form is known, so answers check one another. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "demo.h"

static bool same(lx_value a, lx_value b) {
  if (a.kind != LX_KIND_FLOAT) return a.as.integer == b.as.integer;
  return a.as.real == b.as.real || (isnan(a.as.real) && isnan(b.as.real));
}

/* The value of a 0-d result, which this releases. */
static lx_value scalar(lx_status status, const lx_array* result) {
  check(status);
  const lx_value value = element(*result, 0);
  lx.release(*result);
  return value;
}

static void describe(const char* path, lx_array x, const char* how) {
  lx_dim_t rank, shape[LX_MAX_RANK];
  const char* dtype;
  check(lx.array_rank(x, &rank));
  check(lx.array_shape(x, shape, LX_MAX_RANK));
  check(lx.dtype_describe(dtype_of(x), &dtype, NULL));
  printf("\n%s: %s, shape (", path, dtype);
  for (lx_dim_t axis = 0; axis < rank; ++axis) printf("%s%" PRId64, axis ? ", " : "", shape[axis]);
  printf("), size %" PRId64 ", %.3g GB, %s\n", size_of(x), bytes_of(x) / 1e9, how);
}

static void run_sum(lx_array x) {
  lx_array sum;
  start_clock();
  if (!stop_clock("sum", lx.sum(x, NULL, &sum), x, &sum)) return;
  print_value(scalar(LX_OK, &sum));
  putchar('\n');
}

/* Returns the position, or -1 if there was no memory to find it. */
static lx_dim_t run_argmax(lx_array x) {
  lx_array index, max;
  start_clock();
  if (!stop_clock("argmax", lx.argmax(x, NULL, &index), x, &index)) return -1;
  const lx_dim_t position = scalar(LX_OK, &index).as.integer;
  printf("%" PRId64, position);
  verdict(same(element(x, position), scalar(lx.max(x, NULL, &max), &max)));
  return position;
}

static void run_topk(lx_array x, lx_dim_t argmax) {
  const lx_dim_t k = size_of(x) < 3 ? size_of(x) : 3;
  lx_topk_options options = lx_topk_defaults();
  options.axis = LX_NONE;
  lx_array values, indices;
  start_clock();
  if (!stop_clock("topk", lx.topk(x, k, &options, &values, &indices), x, &values)) return;
  bool right = argmax < 0 || element(indices, 0).as.integer == argmax;
  for (lx_dim_t i = 0; i < k; ++i) {
    const lx_dim_t position = element(indices, i).as.integer;
    printf("%s", i ? ", " : "");
    print_value(element(values, i));
    printf(" at %" PRId64, position);
    right = right && same(element(values, i), element(x, position));
  }
  verdict(right);
  lx.release(indices);
  lx.release(values);
}

/* Whether `total`, of the given dtype, is the sum of x. Floats that are added in another order
 * round differently, by an amount that grows with the terms. */
static bool is_sum_of(lx_array x, lx_value total, lx_dtype dtype) {
  lx_sum_options options = lx_sum_defaults();
  options.dtype = dtype;
  lx_array result;
  const lx_value sum = scalar(lx.sum(x, &options, &result), &result);
  if (same(total, sum)) return true;
  if (total.kind != LX_KIND_FLOAT) return false;

  const double min = scalar(lx.min(x, NULL, &result), &result).as.real;
  const double max = scalar(lx.max(x, NULL, &result), &result).as.real;
  const double terms = (double)size_of(x) * fmax(fabs(min), fabs(max));
  const double last_rounding = dtype == LX_FLOAT32 ? 0x1p-23 * fabs(sum.as.real) : 0;
  return isinf(terms) || fabs(total.as.real - sum.as.real) <= 1e-10 * terms + last_rounding;
}

static void run_cumsum(lx_array x) {
  lx_cumsum_options options = lx_cumsum_defaults();
  lx_array totals;
  start_clock();
  lx_status status = lx.cumsum(x, &options, &totals);
  if (status == LX_OUT_OF_MEMORY && element(x, 0).kind != LX_KIND_FLOAT) {
    /* 64-bit totals do not fit, but ones that wrap in the width of x may. */
    options.dtype = dtype_of(x) == LX_BOOL ? LX_UINT8 : dtype_of(x);
    status = lx.cumsum(x, &options, &totals);
  }
  if (!stop_clock("cumsum", status, x, &totals)) return;
  const char* dtype;
  check(lx.dtype_describe(dtype_of(totals), &dtype, NULL));
  const lx_value last = element(totals, size_of(x) - 1);
  printf("as %s%s, ends in ", dtype, options.dtype == LX_NO_DTYPE ? "" : " for lack of memory");
  print_value(last);
  verdict(is_sum_of(x, last, dtype_of(totals)));
  lx.release(totals);
}

static void run_insert(lx_array x) {
  const lx_dim_t size = size_of(x), where = size / 2;
  lx_array longer;
  start_clock();
  const lx_status status = lx.insert(x, lx_int(where), lx_bool(true), NULL, &longer);
  if (!stop_clock("insert", status, x, &longer)) return;
  const lx_value value = element(longer, where);
  print_value(value);
  printf(" at %" PRId64 " of %" PRId64, where, size_of(longer));
  bool right = size_of(longer) == size + 1 &&
               same(value, value.kind == LX_KIND_FLOAT ? lx_float(1) : lx_int(1));
  for (lx_dim_t i = size - 1; i >= 0; i -= size / 10000 + 1) {
    right = right && same(element(longer, i < where ? i : i + 1), element(x, i));
  }
  verdict(right);
  lx.release(longer);
}

void report_on_file(const char* path) {
  lx_array x;
  lx_load_options mapped = lx_load_defaults();
  mapped.mode = LX_LOAD_MAP;
  const lx_status mapping = lx.load(path, &mapped, &x);
  check(mapping == LX_UNSUPPORTED ? lx.load(path, NULL, &x) : mapping);
  describe(path, x, mapping == LX_OK ? "mapped (sum waits for the disk)" : "read into memory");

  run_sum(x);
  if (size_of(x) > 0) {
    run_topk(x, run_argmax(x));
    run_cumsum(x);
  } else {
    puts("  argmax, topk and cumsum have nothing to report on an empty array");
  }
  run_insert(x);
  lx.release(x);
}
