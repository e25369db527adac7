#pragma once

#include "cuda/plan.h"

namespace lx::cuda {

/// Orders `length` elements of each line, and reports the first `kept` to the results that are
/// there.
struct SortJob {
  Operand x;
  KeyCodec codec;
  int64_t length;
  int64_t kept;
  /// The rising positions of those elements, a line after another. If null, they are the whole
  /// line.
  const int64_t* picks = nullptr;
  Operand values = {};
  Operand indices = {};
  Operand mask = {};

  SortJob from_line(int64_t line) const {
    return {x.from_line(line),
            codec,
            length,
            kept,
            picks ? picks + line * length : nullptr,
            values.from_line(line),
            indices.from_line(line),
            mask.from_line(line)};
  }
};

/// Lines up to this long are sorted within a block, in one launch and with no scratch.
int64_t longest_block_sort(const Gpu& gpu);

void sort_lines(const Gpu& gpu, int64_t lines, const SortJob& job);

}  // namespace lx::cuda
