// The LAPACK plug-in, and the threads that may call it.
#pragma once

#include <memory>
#include <vector>

#include "ops/linalg/lapack_plugin.h"
#include "runtime/threads.h"

namespace lx::lapack {

/// Opens the plug-in on first use, or says what to install.
const Routines& routines();

/// A team in which each thread has a packing buffer, so that LAPACK never asks for memory.
class LapackTeam {
 public:
  /// It is smaller than `wanted` if address space is short. No matrix is longer than
  /// `longest_side`.
  LapackTeam(Team wanted, int64_t longest_side);

  /// Runs `body(problem, worker)` for each problem, a thread to each.
  void run_side_by_side(int64_t problems, int64_t bytes_each,
                        FunctionRef<void(int64_t, int64_t)> body) const;
  /// Runs `body` on this thread, with the others to help in its large products.
  void run_together(FunctionRef<void()> body) const;
  /// What the plug-in calls from within `run_together`.
  void share(int64_t pieces, FunctionRef<void(int64_t)> body) const;

  int64_t size() const { return team_.size(); }

 private:
  struct Unmap {
    size_t bytes;
    void operator()(std::byte* buffer) const;
  };

  std::vector<std::unique_ptr<std::byte, Unmap>> buffers_;
  Team team_;
};

/// The progress that so many multiplications count for.
constexpr int64_t as_progress(int64_t multiplications) { return multiplications / 16; }

}  // namespace lx::lapack
