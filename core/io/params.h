#pragma once

#include <string_view>
#include <vector>

#include "io/container.h"
#include "io/cursor.h"

namespace lx::io {

inline constexpr std::string_view params_magic("\x12\x01\0\0\0\0\0\0", 8);

std::unique_ptr<Container> open_params(const std::string& path, const LoadOptions& options);

/// The arrays of an MXNet .params file. Placeholders, which hold no data, are left out.
std::vector<Member> list_params(Cursor& file);

}  // namespace lx::io
