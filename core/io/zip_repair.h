#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/file.h"

namespace lx::io {

/// libzip reads the whole directory before it says how many entries there are.
inline constexpr int64_t max_directory_bytes = 64 << 20;

/// A zip file's directory and end records, and where they start.
struct ZipTail {
  int64_t offset;
  std::string bytes;
};

/// In a directory, 2^32 - 1 means that a size or an offset is in the entry's zip64 field. libzip
/// leaves that field empty when it is the true value, and then nothing can open the file.
/// This gives the tail with such fields filled, or nothing if the file has none.
std::optional<ZipTail> repaired_tail(const File& file);

}  // namespace lx::io
