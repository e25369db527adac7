#pragma once

#include <string_view>
#include <vector>

#include "io/cursor.h"
#include "io/members.h"

namespace lx::io {

inline constexpr std::string_view params_magic("\x12\x01\0\0\0\0\0\0", 8);

/// The arrays of an MXNet .params file. Placeholders, which hold no data, are left out.
std::vector<Member> list_params(Cursor& file);

}  // namespace lx::io
