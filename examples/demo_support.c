/* Opens the library with dlopen, and prints the demo's lines. */
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "demo.h"

struct library lx;

static struct timespec started;
static bool progress_shown;
static bool any_wrong;

static void* loaded(void* address) {
  if (address) return address;
  fprintf(stderr, "%s\n", dlerror());
  exit(EXIT_FAILURE);
}

static bool show_progress(void* context, const char* name, double fraction) {
  (void)context;
  fprintf(stderr, "\r  %-7s %3.0f%%", name, 100 * fraction);
  progress_shown = true;
  return false;
}

/* What Linux can give without swapping, or INT64_MAX if it does not say. */
static lx_dim_t available_bytes(void) {
  FILE* meminfo = fopen("/proc/meminfo", "r");
  if (!meminfo) return INT64_MAX;
  const char* label = "MemAvailable:";
  char line[128];
  lx_dim_t kib = -1;
  while (kib < 0 && fgets(line, sizeof line, meminfo)) {
    if (strncmp(line, label, strlen(label)) == 0) kib = strtoll(line + strlen(label), NULL, 10);
  }
  fclose(meminfo);
  return kib < 0 ? INT64_MAX : kib * 1024;
}

void open_library(void) {
  void* library = loaded(dlopen("liblongaxis.so.1", RTLD_NOW | RTLD_LOCAL));
#define FIND(name) *(void**)&lx.name = loaded(dlsym(library, "lx_" #name));
  DEMO_FUNCTIONS(FIND)
#undef FIND

  const lx_dim_t available = available_bytes() / 10 * 9;
  lx_dim_t limit, threads;
  const char* target;
  check(lx.memory_limit(&limit));
  if (available < limit) check(lx.set_memory_limit(limit = available));
  check(lx.threads(&threads));
  check(lx.simd_target(&target));
  printf("longaxis %s: %s kernels, %" PRId64 " thread%s, %.3g GB of memory to use\n", lx.version(),
         target, threads, threads == 1 ? "" : "s", (double)limit / 1e9);
}

void check(lx_status status) {
  if (status == LX_OK) return;
  fflush(stdout);
  fprintf(stderr, "%s\n", lx.last_error());
  exit(EXIT_FAILURE);
}

lx_dim_t size_of(lx_array x) {
  lx_dim_t size;
  check(lx.array_size(x, &size));
  return size;
}

lx_dtype dtype_of(lx_array x) {
  lx_dtype dtype;
  check(lx.array_dtype(x, &dtype));
  return dtype;
}

double bytes_of(lx_array x) {
  lx_dim_t item_bytes;
  check(lx.dtype_describe(dtype_of(x), NULL, &item_bytes));
  return (double)(size_of(x) * item_bytes);
}

lx_value element(lx_array x, lx_dim_t position) {
  lx_dim_t rank, shape[LX_MAX_RANK], index[LX_MAX_RANK];
  check(lx.array_rank(x, &rank));
  check(lx.array_shape(x, shape, LX_MAX_RANK));
  for (lx_dim_t axis = rank - 1; axis >= 0; --axis) {
    index[axis] = axis == 0 ? position : position % shape[axis];
    position /= shape[axis];
  }
  lx_value value;
  check(lx.get(x, lx_dims_of(index, rank), &value));
  return value;
}

void print_value(lx_value value) {
  switch (value.kind) {
    case LX_KIND_BOOL:
      printf("%s", value.as.integer ? "true" : "false");
      break;
    case LX_KIND_UINT:
      printf("%" PRIu64, value.as.unsigned_integer);
      break;
    case LX_KIND_FLOAT:
      printf("%.9g", value.as.real);
      break;
    default:
      printf("%" PRId64, value.as.integer);
  }
}

void start_clock(void) {
  fflush(stdout);
  if (isatty(STDERR_FILENO)) check(lx.set_progress(show_progress, NULL));
  clock_gettime(CLOCK_MONOTONIC, &started);
}

bool stop_clock(const char* name, lx_status status, lx_array input, const lx_array* output) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  check(lx.set_progress(NULL, NULL));
  if (progress_shown) fputs("\r\033[K", stderr);
  progress_shown = false;

  if (status == LX_OUT_OF_MEMORY) {
    printf("  %-7s skipped, too little memory (%s)\n", name, lx.last_error());
    return false;
  }
  check(status);
  const double seconds =
      (double)(now.tv_sec - started.tv_sec) + (double)(now.tv_nsec - started.tv_nsec) / 1e9;
  const double bytes = bytes_of(input) + bytes_of(*output);
  printf("  %-7s %7.3f s %6.1f GB/s   ", name, seconds, bytes / 1e9 / seconds);
  return true;
}

void verdict(bool right) {
  puts(right ? "   ok" : "   WRONG");
  if (!right) any_wrong = true;
}

int exit_status(void) { return any_wrong ? EXIT_FAILURE : EXIT_SUCCESS; }
