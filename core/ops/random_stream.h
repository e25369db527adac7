// The process-wide stream that random operators use when they get no seed.
#pragma once

#include <cstdint>

#include "exec/generator.h"

namespace lx::ops {

void seed_shared_stream(uint64_t seed);

/// The next `count` positions, which no other call will get.
RandomStream take_from_shared_stream(int64_t count);

}  // namespace lx::ops
