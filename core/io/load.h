#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/members.h"

namespace lx::io {

enum class LoadMode : int32_t { copy, map, map_writable };

/// The array of that name or, with none, the file's only one.
Array load(const std::string& path, const std::optional<std::string>& name, LoadMode mode);
std::vector<NamedArray> load_all(const std::string& path, LoadMode mode);
/// One extent may be -1.
Array load_raw(const std::string& path, StoredArray stored, LoadMode mode);

}  // namespace lx::io
