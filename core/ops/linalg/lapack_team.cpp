#include "ops/linalg/lapack_team.h"

#include <sys/mman.h>

#include <utility>

#include "backend/devices.h"
#include "runtime/once.h"
#include "runtime/plugins.h"
#include "runtime/progress.h"
#include "runtime/shared.h"

namespace lx::lapack {
namespace {

/// What this thread has while it is in LAPACK. A progress callback may start another inside it.
class ThreadContext {
 public:
  ThreadContext(std::byte* buffer, const LapackTeam* helpers)
      : buffer_(buffer), helpers_(helpers), outer_(std::exchange(current_, this)) {}
  ThreadContext(const ThreadContext&) = delete;
  ThreadContext& operator=(const ThreadContext&) = delete;
  ~ThreadContext() { current_ = outer_; }

  static std::byte* buffer() { return current_->buffer_; }

  static void share(int64_t pieces, FunctionRef<void(int64_t)> run) {
    if (pieces > 1 && current_->helpers_) return current_->helpers_->share(pieces, run);
    for (int64_t piece = 0; piece < pieces; ++piece) run(piece);
  }

 private:
  static inline thread_local const ThreadContext* current_ = nullptr;

  std::byte* buffer_;
  const LapackTeam* helpers_;
  const ThreadContext* outer_;
};

PluginLibrary open_library() { return open_plugin("lapack", ""); }

struct StartedPlugin {
  const Routines* routines = nullptr;
};

}  // namespace

const Routines& routines() {
  const auto& [path, entry, failure] = once<open_library>();
  if (!entry) {
    fail(Status::unsupported, "needs the LAPACK plug-in, which did not open: ", failure,
         "; if liblongaxis_lapack.so is missing, install OpenBLAS (libopenblas64-serial-dev in "
         "Debian) and build longaxis again");
  }
  const Host host{cpu::simd_name(), ThreadContext::buffer,
                  [](int64_t multiplications) { checkpoint(as_progress(multiplications)); },
                  ThreadContext::share};
  const Shared<StartedPlugin> started;
  if (!started->routines)
    started->routines = reinterpret_cast<PluginEntry>(entry)(LONGAXIS_VERSION, &host);
  if (!started->routines)
    fail(Status::unsupported, "the plug-in '", path, "' is not of version " LONGAXIS_VERSION);
  return *started->routines;
}

void LapackTeam::Unmap::operator()(std::byte* buffer) const { munmap(buffer, bytes); }

// So little of a buffer is touched that it is left out of the budget.
LapackTeam::LapackTeam(Team wanted, int64_t longest_side) : team_(wanted) {
  const size_t bytes = packing_bytes + 2 * longest_side * bytes_of<double>;
  buffers_.reserve(wanted.size());
  while (std::ssize(buffers_) < wanted.size()) {
    void* buffer = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (buffer == MAP_FAILED) break;
    buffers_.emplace_back(static_cast<std::byte*>(buffer), Unmap{bytes});
  }
  if (buffers_.empty())
    fail(Status::out_of_memory, "the system refused ", bytes, " bytes of address space for LAPACK");
  team_ = wanted.at_most(std::ssize(buffers_));
}

void LapackTeam::run_side_by_side(int64_t problems, int64_t bytes_each,
                                  FunctionRef<void(int64_t, int64_t)> body) const {
  team_.for_each(problems, bytes_each, [&](int64_t problem, int64_t worker) {
    const ThreadContext context(buffers_[worker].get(), nullptr);
    body(problem, worker);
  });
}

void LapackTeam::run_together(FunctionRef<void()> body) const {
  const ThreadContext context(buffers_[0].get(), this);
  body();
}

void LapackTeam::share(int64_t pieces, FunctionRef<void(int64_t)> body) const {
  team_.run(pieces, [&](int64_t piece, int64_t worker) {
    const ThreadContext context(buffers_[worker].get(), nullptr);
    body(piece);
  });
}

}  // namespace lx::lapack
