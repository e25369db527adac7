/* longaxis_demo [FILE.npy]
 *
 * Runs sum, argmax, topk, cumsum and insert on more than 2^32 elements, and checks each answer
 * against a closed form. The data is x[i] = i mod 251 but for three peaks. As 251 does not divide
 * 2^32, an index cut to 32 bits finds another value. */
#include "demo.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define PERIOD INT64_C(251)
#define FULL_SIZE (PERIOD * 17200000)
#define PEAKS 3

/* Peak 0 is the highest, and the last. */
static lx_dim_t peak_value(int peak) { return 255 - peak; }
static lx_dim_t peak_position(int peak, lx_dim_t size) { return (size - 100) >> peak; }

/* The sum of the first `count` elements of `size`. */
static lx_dim_t sum_of_first(lx_dim_t count, lx_dim_t size) {
  const lx_dim_t rest = count % PERIOD;
  lx_dim_t sum = count / PERIOD * (PERIOD * (PERIOD - 1) / 2) + rest * (rest - 1) / 2;
  for (int peak = 0; peak < PEAKS; ++peak) {
    const lx_dim_t position = peak_position(peak, size);
    if (position < count) sum += peak_value(peak) - position % PERIOD;
  }
  return sum;
}

static lx_dim_t integer_at(lx_array x, lx_dim_t position) {
  return element(x, position).as.integer;
}

/* The size at which `copies` arrays fit the budget, with a tenth of it to spare. */
static lx_dim_t size_that_fits(lx_dim_t copies) {
  lx_dim_t limit;
  check(lx.memory_limit(&limit));
  const lx_dim_t size = limit / 10 * 9 / copies / PERIOD * PERIOD;
  return size < PERIOD ? PERIOD : size < FULL_SIZE ? size : FULL_SIZE;
}

static lx_array make_data(lx_dim_t size) {
  printf("\nx[i] = i mod 251 with three peaks: %" PRId64 " uint8 elements%s\n", size,
         size == FULL_SIZE ? " (2^32 is 4294967296)" : "");
  lx_arange_options options = lx_arange_defaults();
  options.dtype = LX_UINT8;
  lx_array period, rows, x;
  check(lx.arange(lx_int(PERIOD), &options, &period));
  check(lx.broadcast_to(period, lx_dims_of((lx_dim_t[]){size / PERIOD, PERIOD}, 2), NULL, &rows));
  start_clock();
  if (!stop_clock("fill", lx.reshape(rows, lx_dims_of(&size, 1), NULL, &x), period, &x)) {
    exit(EXIT_FAILURE);
  }
  printf("%.3g GB\n", bytes_of(x) / 1e9);
  for (int peak = 0; peak < PEAKS; ++peak) {
    const lx_dim_t position = peak_position(peak, size);
    check(lx.set(x, lx_dims_of(&position, 1), lx_int(peak_value(peak))));
  }
  lx.release(rows);
  lx.release(period);
  return x;
}

static void run_sum(lx_array x, lx_dim_t size) {
  lx_array sum;
  start_clock();
  if (!stop_clock("sum", lx.sum(x, NULL, &sum), x, &sum)) return;
  print_value(element(sum, 0));
  verdict(integer_at(sum, 0) == sum_of_first(size, size));
  lx.release(sum);
}

static void run_argmax(lx_array x, lx_dim_t size) {
  lx_array index;
  start_clock();
  if (!stop_clock("argmax", lx.argmax(x, NULL, &index), x, &index)) return;
  print_value(element(index, 0));
  verdict(integer_at(index, 0) == peak_position(0, size));
  lx.release(index);
}

static void run_topk(lx_array x, lx_dim_t size) {
  lx_array values, indices;
  start_clock();
  if (!stop_clock("topk", lx.topk(x, PEAKS, NULL, &values, &indices), x, &values)) return;
  bool right = true;
  for (int peak = 0; peak < PEAKS; ++peak) {
    const lx_dim_t value = integer_at(values, peak), index = integer_at(indices, peak);
    printf("%s%" PRId64 " at %" PRId64, peak ? ", " : "", value, index);
    right = right && value == peak_value(peak) && index == peak_position(peak, size);
  }
  verdict(right);
  lx.release(indices);
  lx.release(values);
}

static void run_cumsum(lx_array x, lx_dim_t size) {
  lx_cumsum_options options = lx_cumsum_defaults();
  options.dtype = LX_UINT8;
  lx_array totals;
  start_clock();
  if (!stop_clock("cumsum", lx.cumsum(x, &options, &totals), x, &totals)) return;
  printf("as uint8, ends in %" PRId64, integer_at(totals, size - 1));
  bool right = true;
  for (lx_dim_t i = size - 1; i >= 0; i -= size / 10000 + 1) {
    right = right && integer_at(totals, i) == sum_of_first(i + 1, size) % 256;
  }
  verdict(right);
  lx.release(totals);
}

static void run_insert(lx_array x, lx_dim_t size) {
  const lx_dim_t where = peak_position(0, size), value = 252;
  lx_array longer;
  start_clock();
  const lx_status status = lx.insert(x, lx_int(where), lx_int(value), NULL, &longer);
  if (!stop_clock("insert", status, x, &longer)) return;
  printf("%" PRId64 " at %" PRId64 " of %" PRId64, integer_at(longer, where), where,
         size_of(longer));
  bool right = size_of(longer) == size + 1 && integer_at(longer, where) == value &&
               integer_at(longer, where + 1) == peak_value(0);
  for (lx_dim_t i = size - 1; i >= 0; i -= size / 10000 + 1) {
    const lx_dim_t original = sum_of_first(i + 1, size) - sum_of_first(i, size);
    right = right && integer_at(longer, i < where ? i : i + 1) == original;
  }
  verdict(right);
  lx.release(longer);
}

static void run_on_made_data(void) {
  /* cumsum and insert need room for a result as large as their input. */
  const lx_dim_t size_alone = size_that_fits(1), size_with_result = size_that_fits(2);
  if (size_with_result < FULL_SIZE) {
    printf("Too little memory for two arrays of %.3g GB, so %s on fewer elements.\n",
           (double)FULL_SIZE / 1e9,
           size_alone < FULL_SIZE ? "everything runs" : "cumsum and insert run");
  }

  lx_array x = make_data(size_alone);
  run_sum(x, size_alone);
  run_argmax(x, size_alone);
  run_topk(x, size_alone);
  if (size_with_result < size_alone) {
    lx.release(x);
    x = make_data(size_with_result);
  }
  run_cumsum(x, size_with_result);
  run_insert(x, size_with_result);
  lx.release(x);
}

int main(int argc, char** argv) {
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    fputs("usage: longaxis_demo [FILE.npy]\n", stderr);
    return 2;
  }
  open_library();
  if (argc == 2) {
    report_on_file(argv[1]);
  } else {
    run_on_made_data();
  }
  return exit_status();
}
