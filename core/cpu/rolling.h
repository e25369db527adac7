#pragma once

#include <cstdint>

namespace lx::cpu {

/// Lines that start at a multiple of this have the very bits of the whole lines' results. It is at
/// most the window.
int64_t rolling_period(int64_t window);

}  // namespace lx::cpu
