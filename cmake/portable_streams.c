/* Debian compiles its archives for programs, where stdout and stderr are copied in at load time and
 * so lie at a fixed distance from the code. This makes the same copies for a shared library. */
#include <stdio.h>

extern FILE *__real_stderr, *__real_stdout;
__attribute__((visibility("hidden"))) FILE *__wrap_stderr, *__wrap_stdout;

__attribute__((constructor(101))) static void copy_streams(void) {
  __wrap_stderr = __real_stderr;
  __wrap_stdout = __real_stdout;
}
