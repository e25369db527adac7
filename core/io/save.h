#pragma once

#include <optional>
#include <span>
#include <string>

#include "io/members.h"
#include "io/metadata.h"

namespace lx::io {

struct SaveOptions {
  bool compress = false;
  /// With none, a safetensors file gets what its arrays carry.
  std::optional<Metadata> metadata;
};

/// The end of the path chooses the format.
void save(const std::string& path, const Array& x, const SaveOptions& options);
void save_all(const std::string& path, std::span<const NamedArray> arrays,
              const SaveOptions& options);

/// A new .npy file of zeros, mapped for writing.
Array create_file(const std::string& path, StoredArray stored, bool overwrite);

}  // namespace lx::io
