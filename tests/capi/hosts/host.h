// For programs that are not linked to the library, and open the one that their argument names.
#pragma once

#include <dlfcn.h>
#include <longaxis.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <iterator>

namespace lx::test {

inline void require(bool condition, const char* expectation) {
  if (condition) return;
  std::fprintf(stderr, "FAILED: %s\n", expectation);
  std::exit(EXIT_FAILURE);
}

inline auto threads_in_process() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

/// One, but under qemu, which has a thread of its own.
inline const auto threads_at_start = threads_in_process();

class Library {
 public:
  explicit Library(const char* path) : handle_(dlopen(path, RTLD_NOW | RTLD_LOCAL)) {
    require(handle_ != nullptr, dlerror());
  }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() { require(dlclose(handle_) == 0, "dlclose succeeds"); }

  // Whether 0, 1, ..., size - 1 add up as they should, with four threads allowed.
  bool sums(lx_dim_t size) const {
#define FIND(function) reinterpret_cast<decltype(&(function))>(dlsym(handle_, #function))
    lx_array x = nullptr, sum = nullptr;
    lx_dim_t total = 0;
    return FIND(lx_set_threads)(4) == LX_OK &&
           FIND(lx_arange)(lx_int(size), nullptr, &x) == LX_OK &&
           FIND(lx_sum)(x, nullptr, &sum) == LX_OK &&
           FIND(lx_read)(sum, LX_ROW_MAJOR, 0, 1, &total) == LX_OK &&
           FIND(lx_release)(sum) == LX_OK && FIND(lx_release)(x) == LX_OK &&
           total == size * (size - 1) / 2;
#undef FIND
  }

  bool sums_on_threads() const {
    return sums(lx_dim_t{1} << 22) && threads_in_process() > threads_at_start;
  }

 private:
  void* handle_;
};

}  // namespace lx::test
