#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/formats.h"

namespace lx::io {

/// The array of that name or, with none, the only one that the file has and that can be read.
Array load(const std::string& path, const std::optional<std::string>& name,
           const LoadOptions& options);
std::vector<NamedArray> load_all(const std::string& path, const LoadOptions& options);
/// One extent may be -1.
Array load_raw(const std::string& path, StoredArray stored, LoadMode mode);

// These three keep no elements, whatever the mode.
std::vector<Member> list_members(const std::string& path, LoadOptions options);
Labels load_labels(const std::string& path, int64_t axis, LoadOptions options);
/// Only a safetensors file has any.
Metadata load_metadata(const std::string& path);

/// Whether the arrays are writable mappings of all that a file of this format holds, by name.
bool are_mapped_from(const std::string& path, const Format& format,
                     std::span<const NamedArray> arrays);

}  // namespace lx::io
