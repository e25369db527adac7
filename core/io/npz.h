#pragma once

#include <string_view>

#include "io/container.h"

namespace lx::io {

inline bool starts_like_zip(std::string_view start) {
  return start.starts_with("PK\3\4") || start.starts_with("PK\5\6");
}

std::unique_ptr<Container> open_npz(const std::string& path, const LoadOptions& options);
void write_npz(const SaveRequest& request);

}  // namespace lx::io
