#pragma once

#include <span>
#include <string>

#include "io/options.h"

namespace lx::io {

/// The end of the path chooses the format.
void save(const std::string& path, const Array& x, const SaveOptions& options);
void save_all(const std::string& path, std::span<const NamedArray> arrays,
              const SaveOptions& options);

/// A new .npy file of zeros, mapped for writing.
Array create_file(const std::string& path, StoredArray stored, bool overwrite);

}  // namespace lx::io
