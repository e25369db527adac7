#pragma once

#include <cstdint>

namespace lx::cpu {

/// The positions of indices on a line, times `step`. Negative ones count from the end, and any that
/// is out of range gives the last position.
void indices_to_offsets(const int64_t* indices, int64_t count, int64_t length, int64_t step,
                        int64_t* offsets);

}  // namespace lx::cpu
