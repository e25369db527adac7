// What the machine, and this process's control groups, let it use.
#pragma once

#include <cstdint>

namespace lx {

/// The machine's RAM, or the point at which a group would throttle or end the process.
int64_t system_memory();

/// The cores that the process may run on, or as many as a group's quota of time keeps busy.
int64_t system_cores();

/// Lets this thread run wherever the process may, though the one that started it was pinned.
void use_cores_of_process();

}  // namespace lx
