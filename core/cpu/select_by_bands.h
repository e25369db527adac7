#pragma once

#include <cstdint>

#include "exec/backend.h"

namespace lx::cpu {

/// Lines that interleave in a file that does not fit would each read all of it. This gives how many
/// positions of every line to take at a time instead, or 0 to go line by line.
int64_t band_length(const Lines& x, int64_t k);

/// `Backend::select`, in one pass over x.
void select_by_bands(const Lines& x, int64_t band, const Ranking& ranking, const Lines& values,
                     const Lines& indices);

}  // namespace lx::cpu
