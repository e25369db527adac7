// How windows are cut so that each result takes a few steps, and nothing is ever subtracted. It is
// van Herk's, Gil and Werman's method, with blocks that stay short however long the window is.
// The window that starts in block k is three parts, folded apart and then combined:
//
//   | block k | block k + 1 | ... | block k + ahead | ...
//        [----][-----------------][----------------------]
//       suffix        middle               prefix
//
// Each suffix is one step from the next, each prefix one from the last, and all the windows of a
// block share its middle. A window that expands from the start of its line has no suffix, and its
// middle is all the earlier blocks.
#pragma once

#include <cstdint>
#include <optional>

#include "array/integers.h"

namespace lx {

struct WindowBlocks {
  /// With no `window`, they expand.
  static constexpr WindowBlocks of(std::optional<int64_t> window, int64_t longest) {
    if (!window) return {longest, 0, 1};
    const int64_t length = *window / ceil_div(*window, longest);
    return {length, *window / length, *window % length};
  }

  int64_t length;
  /// How many blocks past a result's own its prefix starts.
  int64_t ahead;
  /// The elements in the prefix of a block's first result.
  int64_t lead;

  constexpr bool slides() const { return ahead > 0; }
  /// How many blocks of a line, from its first, the middles of its results reach over.
  constexpr int64_t totalled(int64_t results) const {
    return ahead == 1 ? 0 : ceil_div(results, length) - 1 + ahead;
  }
  /// The most blocks in a middle. That of block k ends before block k + ahead.
  constexpr int64_t middle(int64_t results) const {
    return slides() ? ahead - 1 : totalled(results);
  }
};

}  // namespace lx
