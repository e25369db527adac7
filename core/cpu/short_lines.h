// Ordering many short lines at once, a line to each lane of a vector.
#pragma once

#include <cstdint>

#include "backend/backend.h"

namespace lx::cpu {

/// Whether the functions below beat taking one line at a time. Finding indices costs them more.
bool are_short_lines(const Lines& x, bool with_indices);

/// `Backend::sort`. Results that are shorter than the lines get their first items.
void sort_short_lines(const Lines& x, const KeyCodec& codec, const Lines* values,
                      const Lines* indices);
/// `Backend::topk_mask`, which needs indices.
void topk_mask_of_short_lines(const Lines& x, const KeyCodec& codec, int64_t k, const Lines& mask);
/// `Backend::nth`.
void nth_of_short_lines(const Lines& x, const KeyCodec& codec, const Lines& ranks,
                        const Lines& out);

}  // namespace lx::cpu
