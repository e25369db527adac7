#pragma once

#include <cstdint>

namespace lx {

/// The machine's RAM, or the tightest limit of this process's control groups if that is less.
int64_t system_memory();

}  // namespace lx
