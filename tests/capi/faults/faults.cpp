#include "faults.h"

#include <dlfcn.h>
#include <longaxis.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <new>

// The library must see these, and ASan calls them before it can check anything.
#define STAND_IN extern "C" __attribute__((visibility("default"), no_sanitize("address")))
#define NEXT(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

#include "support.h"

namespace lx::test {
namespace {

// Chances are counted down, and those from 0 to `last` fail.
thread_local int64_t chances_left = INT64_MAX;
thread_local int64_t last = 0;
thread_local bool hurried = false;
thread_local time_t seconds_skipped = 0;

__attribute__((no_sanitize("address"))) bool allocation_fails() {
  const int64_t left = chances_left--;
  if (left > 0 || left < last) return false;
  errno = ENOMEM;
  return true;
}

bool fail_allocations(int64_t nth, int64_t count, const std::function<void()>& action) {
  last = 1 - count;
  chances_left = nth;
  action();
  const bool reached = chances_left < 0;
  chances_left = INT64_MAX;
  return reached;
}

}  // namespace

bool fail_one_allocation(int64_t nth, const std::function<void()>& action) {
  return fail_allocations(nth, 1, action);
}

bool fail_all_allocations(int64_t nth, const std::function<void()>& action) {
  return fail_allocations(nth, INT64_MAX, action);
}

// A poll reports only if enough time has passed, so each look at the clock skips a second.
bool cancel_at_poll(int64_t nth, const std::function<void()>& action) {
  const auto count_down = [](void* left, const char*, double) {
    return (*static_cast<int64_t*>(left))-- == 0;
  };
  ok(lx_set_progress(count_down, &nth));
  hurried = true;
  action();
  hurried = false;
  ok(lx_set_progress(nullptr, nullptr));
  return nth < 0;
}

}  // namespace lx::test

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
STAND_IN int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const int status = NEXT(clock_gettime)(clock, time);
  if (lx::test::hurried) time->tv_sec += ++lx::test::seconds_skipped;
  return status;
}

STAND_IN void* malloc(size_t bytes) noexcept {
  return lx::test::allocation_fails() ? nullptr : NEXT(malloc)(bytes);
}

STAND_IN void* calloc(size_t count, size_t bytes) noexcept {
  return lx::test::allocation_fails() ? nullptr : NEXT(calloc)(count, bytes);
}

STAND_IN void* mmap(void* at, size_t bytes, int access, int flags, int file,
                    off_t offset) noexcept {
  return lx::test::allocation_fails() ? MAP_FAILED
                                      : NEXT(mmap)(at, bytes, access, flags, file, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// ASan's own would not go through malloc.
void* operator new(size_t bytes) {
  void* block = malloc(bytes);
  if (!block) throw std::bad_alloc();
  return block;
}
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return malloc(bytes); }
void operator delete(void* block) noexcept { free(block); }
void operator delete(void* block, size_t /*bytes*/) noexcept { free(block); }

// When one of its own allocations fails, libzip 1.7 loses a few bytes that no caller can reach.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): LSan's hook
STAND_IN const char* __lsan_default_suppressions() { return "leak:libzip.so"; }
