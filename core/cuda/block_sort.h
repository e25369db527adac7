// Sorts of lines that are no longer than `longest_block_sort`. They need no scratch.
#pragma once

#include "cuda/sort.h"

namespace lx::cuda {

void sort_in_blocks(const Gpu& gpu, int64_t lines, const SortJob& job);

/// Gives `job.values` the elements at the `job.kept` ranks of each line, as `Backend::nth` does.
void select_in_blocks(const Gpu& gpu, int64_t lines, const SortJob& job, const Operand& ranks);

}  // namespace lx::cuda
