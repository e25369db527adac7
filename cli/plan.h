#pragma once

#include <longaxis.hpp>

namespace lx::cli {

/// How `summarize` reads lines that share their chunks.
struct Plan {
  /// With 1, the lines are held whole.
  int passes;
  int64_t sample_size;
  /// Fewer than all of them only if the budget forces it, since each group reads the chunks anew.
  int64_t lines_at_once;
};

Plan plan_for(int64_t lines, int64_t length, DType dtype);

}  // namespace lx::cli
