// Tables of numbers as text: CSV, TSV and columns between spaces, plain or gzip.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/container.h"

namespace lx::io {

/// For a file's first 512 bytes. It is false for those of every other format that is read.
bool starts_like_table(std::string_view start);

/// With LoadMode::copy the one member is going to be read, so listing it may already do that. With
/// any other mode, listing keeps no elements.
std::unique_ptr<Container> open_table(const std::string& path, const LoadOptions& options);

void write_table(const SaveRequest& request);

}  // namespace lx::io
