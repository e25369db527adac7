#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "exec/mapping.h"

namespace lx {

/// An empty path turns spilling off.
void set_spill_directory(const std::string& path);

/// Zeros in a file that has no name, and so ends with the mapping or the process. Null if there is
/// no folder to spill to.
std::unique_ptr<Mapping> spill(int64_t bytes);

}  // namespace lx
