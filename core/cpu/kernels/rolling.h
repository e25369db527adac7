#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/grid.h"
#include "math/window_blocks.h"
#include "math/window_folds.h"
#include "runtime/function_ref.h"

namespace lx::cpu {

/// One fold, on blocks in which each column is a lane. A pointer to states has one for each lane.
class RollingKernel {
 public:
  /// The elements that leave the windows of some results, and those that enter them.
  struct Edges {
    Block leaving;
    Block entering;
    /// Memory to prefetch meanwhile, as much as the results take. It may be null.
    const std::byte* upcoming;
  };

  virtual int64_t state_bytes() const = 0;
  virtual void start(std::byte* states, int64_t lanes) const = 0;
  /// `out` may be either of the others.
  virtual void combine(const std::byte* earlier, const std::byte* later, std::byte* out,
                       int64_t lanes) const = 0;
  /// `scratch` has room for a row of states.
  virtual void total(const Block& elements, std::byte* out, std::byte* scratch) const = 0;
  /// The results of one block, or with no `middles` of several. `scratch` has room for two more
  /// rows of states than a block has rows.
  virtual void roll(const WindowBlocks& blocks, const Edges& edges, const std::byte* middles,
                    const Block& results, std::byte* scratch) const = 0;

 protected:
  ~RollingKernel() = default;
};

using RollingVisitor = FunctionRef<void(const RollingKernel&, const folds::FoldDTypes&)>;

/// The arguments are those of `with_window_fold`.
void with_rolling_kernel(const Reduction& reduction, DType input, Missing missing, int64_t window,
                         DType result, RollingVisitor visit);

}  // namespace lx::cpu
