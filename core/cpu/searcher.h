#pragma once

#include <cstdint>

#include "backend/backend.h"
#include "backend/grid.h"
#include "cpu/guide_table.h"
#include "cpu/kernels/search.h"

namespace lx::cpu {

/// Searches sorted lines by bisection, or one line through a guide table if that pays for itself.
/// Threads may share it.
class Searcher {
 public:
  /// The lines are in memory, and as `Backend::search` takes them. Each will see `searches` values.
  Searcher(const Lines& sorted, int64_t searches);

  /// Finds how many elements of a line come before each of `count` values of its dtype.
  void find(int64_t line, bool after_equals, const void* values, int64_t count,
            int64_t* places) const;

 private:
  Grid lines_;
  KeyCodec codec_;
  SearchKernel bisect_;
  RankKernels kernels_;
  bool is_guided_;
  Scratch<GuideTable> guide_;
};

}  // namespace lx::cpu
