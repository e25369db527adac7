#pragma once

#include <algorithm>
#include <cstdint>

#include "backend/grid.h"
#include "backend/splice_offsets.h"

namespace lx::cpu {

/// Some runs, and the positions of a line in which they are wanted.
struct RunWindow {
  SpliceOffsets ends;
  Span runs;
  Span positions;

  /// Calls `fill(run, from, to)` for each. All three count from the start of the window.
  template <class Fill>
  [[gnu::always_inline]] void for_each(const Fill& fill) const {
    // The bounds also keep a line safe from counts that changed after they were checked.
    int64_t from =
        std::clamp(runs.first > 0 ? ends[runs.first - 1] : 0, positions.first, positions.end());
    for (int64_t run = 0; run < runs.count; ++run) {
      const int64_t to = std::clamp(ends[runs.first + run], from, positions.end());
      fill(run, from - positions.first, to - positions.first);
      from = to;
    }
  }
};

/// Each row of `values` has an element for each run, and each row of `out` one for each position.
/// It may also write to the positions of later runs.
using RepeatKernel = void (*)(RunWindow window, Block values, Block out);
RepeatKernel repeat_kernel(DType dtype);

}  // namespace lx::cpu
