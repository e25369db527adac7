#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/members.h"
#include "io/metadata.h"
#include "io/paths.h"

namespace lx::io {

enum class LoadMode : int32_t { copy, map, map_writable };

/// The array of that name or, with none, the file's only one.
Array load(const std::string& path, const std::optional<std::string>& name, LoadMode mode);
std::vector<NamedArray> load_all(const std::string& path, LoadMode mode);
/// One extent may be -1.
Array load_raw(const std::string& path, StoredArray stored, LoadMode mode);
/// Only a safetensors file has any.
Metadata load_metadata(const std::string& path);

/// Whether the arrays are writable mappings of all that a file of this format holds, by name.
bool are_mapped_from(const std::string& path, Format format, std::span<const NamedArray> arrays);

}  // namespace lx::io
