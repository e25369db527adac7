// A file of JSON metadata, as a tree of only the parts that we read.
#pragma once

#include <nlohmann/json.hpp>

#include "runtime/file.h"

namespace lx::io::zarr {

using Json = nlohmann::json;

inline constexpr int64_t max_metadata_bytes = 16 << 20;

/// An object. With `are_attributes`, it is all attributes, as a .zattrs is.
Json read_document(const File& file, bool are_attributes);

}  // namespace lx::io::zarr
