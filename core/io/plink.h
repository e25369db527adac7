// PLINK's .bed, with the .fam and the .bim beside it.
#pragma once

#include <string_view>

#include "io/container.h"

namespace lx::io {

inline constexpr std::string_view plink_magic = "\x6c\x1b";

/// One array: int8 of shape (people, variants), which counts the first allele in the .bim, and is
/// -1 where missing.
std::unique_ptr<Container> open_plink(const std::string& path, const LoadOptions& options);

}  // namespace lx::io
