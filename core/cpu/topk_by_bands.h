#pragma once

#include <cstdint>

#include "backend/backend.h"

namespace lx::cpu {

/// Lines that interleave in a file that does not fit would each read all of it. This gives how many
/// positions of every line to take at a time instead, or 0 to go line by line.
int64_t band_length(const Lines& x, int64_t k);

/// `Backend::topk`, in one pass over x.
void topk_by_bands(const Lines& x, int64_t band, const KeyCodec& codec, const Lines& values,
                   const Lines& indices);

}  // namespace lx::cpu
