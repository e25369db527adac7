// Debian builds OpenBLAS in three flavours under one name, and any of them may be the one found.
// The pthread flavour takes a thread count for the process, and the OpenMP flavour one for each
// calling thread. The serial flavour hands out its buffers without a lock, so its callers queue.
#include "cpu/blas.h"

#include <dlfcn.h>
#include <hwy/targets.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <charconv>
#include <cstdlib>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "exec/once.h"
#include "exec/progress.h"
#include "exec/signals.h"

namespace lx::cpu::blas {
namespace {

constexpr const char* library_name = "libopenblas64.so.0";

// The values of cblas.h.
constexpr int row_major = 101;
constexpr int as_stored = 111;
constexpr int transposing = 112;
constexpr int pthread_flavour = 1;
constexpr int openmp_flavour = 2;

template <class T>
using Gemm = void(int order, int a_form, int b_form, int64_t m, int64_t n, int64_t k, T alpha,
                  const T* a, int64_t a_pitch, const T* b, int64_t b_pitch, T beta, T* c,
                  int64_t c_pitch);

struct Library {
  Gemm<float>* sgemm = nullptr;
  Gemm<double>* dgemm = nullptr;
  int64_t seats = 1;
  /// Of its OpenMP runtime, if it has one.
  int (*get_own_threads)() = nullptr;
  void (*set_own_threads)(int) = nullptr;
};

[[noreturn]] void refuse(const std::string& reason) {
  fail(Status::unsupported, "a product of this size needs OpenBLAS with 64-bit integers ",
       "(on Debian, libopenblas64-0-pthread), but ", reason);
}

template <class Function>
Function* find(void* handle, const char* name) {
  void* address = dlsym(handle, name);
  if (!address) refuse(to_text(library_name) + " has no " + name);
  return reinterpret_cast<Function*>(address);
}

/// Debian 12's takes any x86 processor that is newer than itself for a Pentium 4, at a sixth of the
/// speed, and takes advice only from the environment.
void correct_kernels(void* handle) {
  const int64_t targets = hwy::SupportedTargets();
  const std::string_view chosen = find<const char*()>(handle, "openblas_get_corename")();
  if (chosen != "Prescott" || !(targets & HWY_AVX2) || std::getenv("OPENBLAS_CORETYPE")) return;
  const auto forget = reinterpret_cast<void (*)()>(dlsym(handle, "gotoblas_dynamic_quit"));
  const auto choose = reinterpret_cast<void (*)()>(dlsym(handle, "gotoblas_dynamic_init"));
  if (!forget || !choose) return;

  // setenv could free the list under a thread that is reading it. This one is never freed.
  static char skylake[] = "OPENBLAS_CORETYPE=SkylakeX", haswell[] = "OPENBLAS_CORETYPE=Haswell";
  static auto& advised = *new std::vector<char*>;
  advised = {targets & HWY_AVX3 ? skylake : haswell};
  for (char** each = environ; each && *each; ++each) advised.push_back(*each);
  advised.push_back(nullptr);
  char** const usual = std::exchange(environ, advised.data());
  forget();
  choose();
  if (environ == advised.data()) environ = usual;  // or another thread has set a variable
}

/// It calls itself by names that a 32-bit OpenBLAS has too, such as the one that R loads. Deep
/// binding keeps those calls at home, but a sanitizer ends any process that asks for it.
void* open_privately() {
  const bool sanitized = dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path") != nullptr;
  if (sanitized && dlsym(RTLD_DEFAULT, "gotoblas"))
    refuse("under a sanitizer it cannot be kept apart from the OpenBLAS that is loaded");
  const SignalsBlocked blocked;  // the pthread flavour starts a pool, which will stay idle
  const int flags = RTLD_NOW | RTLD_LOCAL | (sanitized ? 0 : RTLD_DEEPBIND);
  if (void* in_use = dlopen(library_name, flags | RTLD_NOLOAD)) return in_use;
  void* handle = dlopen(library_name, flags);
  if (!handle) refuse(dlerror());
  correct_kernels(handle);
  return handle;
}

/// It has two buffers for each thread that it was built for, and its own pool may hold half.
int64_t built_for_threads(std::string_view configuration) {
  constexpr std::string_view label = "MAX_THREADS=";
  int64_t threads = 1;
  if (const size_t at = configuration.find(label); at != std::string_view::npos)
    std::from_chars(configuration.begin() + at + label.size(), configuration.end(), threads);
  return threads;
}

Library open_library() {
  void* handle = open_privately();
  const std::string configuration = find<const char*()>(handle, "openblas_get_config")();
  if (configuration.find("USE64BITINT") == std::string::npos)
    refuse(to_text(library_name) + " is '" + configuration + "'");
  Library library{find<Gemm<float>>(handle, "cblas_sgemm"),
                  find<Gemm<double>>(handle, "cblas_dgemm"), built_for_threads(configuration)};
  const int flavour = find<int()>(handle, "openblas_get_parallel")();
  if (flavour == pthread_flavour) find<void(int)>(handle, "openblas_set_num_threads")(1);
  if (flavour == openmp_flavour) {
    library.get_own_threads = find<int()>(handle, "omp_get_max_threads");
    library.set_own_threads = find<void(int)>(handle, "omp_set_num_threads");
  }
  return library;
}

/// A thread's turn inside the library. A fork waits until all turns are over, so that the child
/// does not inherit one of the library's locks held.
class Turn {
 public:
  explicit Turn(int64_t seats) {
    static_cast<void>(registered_);
    while (++inside_ > seats || forks_ > 0) {
      --inside_;
      poll();
      pause();
    }
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { --inside_; }

 private:
  static void pause() { std::this_thread::sleep_for(std::chrono::microseconds(100)); }

  static void before_fork() {
    ++forks_;
    while (inside_ > 0) pause();
  }
  static void in_parent() { --forks_; }
  static void in_child() { inside_ = forks_ = 0; }

  static inline constinit std::atomic<int64_t> inside_ = 0;
  static inline constinit std::atomic<int64_t> forks_ = 0;
  static inline const int registered_ = pthread_atfork(before_fork, in_parent, in_child);
};

/// Under a turn, since the library describes itself in a buffer that all callers share.
Library open_in_turn() {
  const Turn alone(1);
  return open_library();
}

template <class T>
void call(Gemm<T>* gemm, const Panel& rows, const Panel& columns, const Block& sums) {
  const int64_t length = rows.across ? rows.block.rows : rows.block.columns;
  gemm(row_major, rows.across ? transposing : as_stored, columns.across ? as_stored : transposing,
       sums.rows, sums.columns, length, 1, rows.block.row<T>(0), rows.block.pitch,
       columns.block.row<T>(0), columns.block.pitch, 1, sums.row<T>(0), sums.pitch);
}

}  // namespace

int64_t concurrency() { return once<open_in_turn>().seats; }

void multiply_add(DType dtype, const Panel& rows, const Panel& columns, const Block& sums) {
  const Library& library = once<open_in_turn>();
  const Turn turn(library.seats);
  const int threads_before = library.get_own_threads ? library.get_own_threads() : 1;
  if (threads_before != 1) library.set_own_threads(1);
  if (dtype == DType::float32) {
    call(library.sgemm, rows, columns, sums);
  } else {
    call(library.dgemm, rows, columns, sums);
  }
  if (threads_before != 1) library.set_own_threads(threads_before);
}

}  // namespace lx::cpu::blas
