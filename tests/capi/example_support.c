#include "example_support.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static lx_array* kept;
static size_t kept_count;
static int passed, failed;

static void check(lx_status status) {
  if (status == LX_OK) return;
  fprintf(stderr, "%s\n", lx_last_error());
  exit(EXIT_FAILURE);
}

/* An operator that works in place shows its input again, which must be released only once. */
static lx_array keep(lx_array x) {
  for (size_t i = 0; i < kept_count; ++i) {
    if (kept[i] == x) return x;
  }
  lx_array* grown = (lx_array*)realloc((void*)kept, (kept_count + 1) * sizeof(lx_array));
  if (!grown) abort();
  kept = grown;
  return kept[kept_count++] = x;
}

lx_array example_array(lx_dtype dtype, lx_dims shape, const void* elements, lx_dim_t count) {
  lx_empty_options options = lx_empty_defaults();
  options.dtype = dtype;
  lx_array x = NULL;
  check(lx_empty(shape, &options, &x));
  if (count > 0) check(lx_write(x, LX_ROW_MAJOR, 0, count, elements));
  return keep(x);
}

static bool same_integer(const char* what, int64_t found, int64_t wanted) {
  if (found != wanted) printf("%s is %" PRId64 ", not %" PRId64 "\n", what, found, wanted);
  return found == wanted;
}

static bool same_value(lx_value found, lx_value wanted) {
  if (wanted.kind != LX_KIND_FLOAT) {
    return same_integer("an element", found.as.integer, wanted.as.integer);
  }
  const double a = found.as.real, b = wanted.as.real;
  if (isfinite(b) ? fabs(a - b) <= 1e-14 * fabs(b) : a == b || (isnan(a) && isnan(b))) return true;
  printf("an element is %.17g, not %.17g\n", a, b);
  return false;
}

struct description {
  lx_dtype dtype;
  lx_dim_t rank, size, shape[LX_MAX_RANK];
};

static struct description describe(lx_array x) {
  struct description description;
  check(lx_array_dtype(x, &description.dtype));
  check(lx_array_rank(x, &description.rank));
  check(lx_array_size(x, &description.size));
  check(lx_array_shape(x, description.shape, LX_MAX_RANK));
  return description;
}

static lx_value element(lx_array x, const struct description* description, lx_dim_t position) {
  lx_dim_t index[LX_MAX_RANK];
  for (lx_dim_t axis = description->rank - 1; axis >= 0; --axis) {
    index[axis] = position % description->shape[axis];
    position /= description->shape[axis];
  }
  lx_value value;
  check(lx_get(x, lx_dims_of(index, description->rank), &value));
  return value;
}

bool example_matches(lx_array found, lx_array wanted) {
  const struct description a = describe(keep(found)), b = describe(keep(wanted));
  bool same =
      same_integer("the dtype", a.dtype, b.dtype) && same_integer("the rank", a.rank, b.rank);
  for (lx_dim_t axis = 0; same && axis < b.rank; ++axis) {
    same = same_integer("an extent", a.shape[axis], b.shape[axis]);
  }
  for (lx_dim_t position = 0; same && position < b.size; ++position) {
    same = same_value(element(found, &a, position), element(wanted, &b, position));
  }
  return same;
}

bool example_list_matches(lx_arrays found, lx_arrays wanted) {
  bool same = same_integer("the count", found.count, wanted.count);
  for (lx_dim_t i = 0; same && i < found.count; ++i) {
    same = example_matches(found.items[i], wanted.items[i]);
  }
  lx_free_arrays(found);
  return same;
}

void example_report(const char* name, bool ok) {
  if (ok) {
    ++passed;
  } else {
    ++failed;
    printf("FAILED: %s (latest error: \"%s\")\n", name, lx_last_error());
  }
}

int example_summary(void) {
  while (kept_count > 0) check(lx_release(kept[--kept_count]));
  free((void*)kept);
  kept = NULL;
  lx_dim_t live = 0;
  check(lx_live_bytes(&live));
  const bool all_freed = same_integer("the count of live bytes", live, 0);
  printf("%d passed, %d failed\n", passed, failed);
  return passed > 0 && failed == 0 && all_freed ? EXIT_SUCCESS : EXIT_FAILURE;
}
