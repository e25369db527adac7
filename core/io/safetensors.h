#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "io/cursor.h"
#include "io/members.h"
#include "io/replacement.h"

namespace lx::io {

/// The format has no magic number, but its JSON starts right after its length.
inline bool starts_like_safetensors(std::string_view start) {
  return start.size() > 8 && start[8] == '{';
}

std::vector<Member> list_safetensors(Cursor& file);
void write_safetensors(Replacement& file, std::span<const NamedArray> arrays);

}  // namespace lx::io
