#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "runtime/mapping.h"

namespace lx {

/// Where blocks past the budget go. An empty path means nowhere.
std::string spill_directory();
void set_spill_directory(const std::string& path);

/// Zeros in a file that has no name, and so ends with the mapping or the process. What a forked
/// child writes to them stays in the child, as it would in memory. Once the parent has written to
/// them, the child is refused.
std::shared_ptr<Mapping> spill(int64_t bytes);

int64_t spilled_bytes();

}  // namespace lx
