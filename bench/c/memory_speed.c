/* The seconds in which this machine reads, fills and copies a GiB on all cores, as JSON. It uses
 * plain loops and the C library, and nothing of longaxis. */
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { BYTES = 1 << 30, HUGE_PAGE = 2 << 20, ROUNDS = 15 };

typedef void Pass(const char* from, char* to, size_t bytes);

static volatile uint64_t checksum; /* keeps the compiler from dropping the reads */

static void read_pass(const char* from, char* to, size_t bytes) {
  (void)to;
  const uint64_t* words = (const uint64_t*)from;
  uint64_t sum = 0;
  for (size_t i = 0; i < bytes / sizeof *words; ++i) sum += words[i];
  checksum = sum;
}

/* Not zeros, which some processors need not store. */
static void fill_pass(const char* from, char* to, size_t bytes) {
  (void)from;
  memset(to, 1, bytes);
}

static void copy_pass(const char* from, char* to, size_t bytes) { memcpy(to, from, bytes); }

static char* untouched_block(void) {
  char* block = aligned_alloc(HUGE_PAGE, BYTES);
  if (!block) exit(EXIT_FAILURE);
  madvise(block, BYTES, MADV_HUGEPAGE);
  return block;
}

/* With no target given, each round writes to fresh pages. */
static double best_seconds(Pass* pass, const char* from, char* target) {
  double best = INFINITY;
  for (int round = 0; round < ROUNDS; ++round) {
    char* to = target ? target : untouched_block();
    const double start = omp_get_wtime();
#pragma omp parallel
    {
      const size_t share = (size_t)BYTES / HUGE_PAGE / (size_t)omp_get_num_threads() * HUGE_PAGE;
      const size_t first = share * (size_t)omp_get_thread_num();
      const int is_last = omp_get_thread_num() == omp_get_num_threads() - 1;
      pass(from + first, to + first, is_last ? BYTES - first : share);
    }
    best = fmin(best, omp_get_wtime() - start);
    if (!target) free(to);
  }
  return best;
}

int main(void) {
  char* source = untouched_block();
  char* used = untouched_block();
  best_seconds(fill_pass, used, source);
  printf("{\"read\": %g,", best_seconds(read_pass, source, used));
  printf(" \"fill\": %g,", best_seconds(fill_pass, source, used));
  printf(" \"copy\": %g,", best_seconds(copy_pass, source, used));
  printf(" \"fresh fill\": %g,", best_seconds(fill_pass, source, NULL));
  printf(" \"fresh copy\": %g}\n", best_seconds(copy_pass, source, NULL));
  free(source);
  free(used);
  return 0;
}
