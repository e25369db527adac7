#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "exec/cuts.h"
#include "io/cursor.h"
#include "io/members.h"
#include "io/replacement.h"

namespace lx::io {

/// The format has no magic number, but its JSON starts right after its length.
inline bool starts_like_safetensors(std::string_view start) {
  return start.size() > 8 && start[8] == '{';
}

struct SafetensorsHeader {
  std::vector<Member> members;
  /// Where in the file the JSON object of its metadata lies, if it has one.
  std::optional<Span> metadata;
};

/// `spare_bytes` is the memory that reading the header may take.
SafetensorsHeader list_safetensors(Cursor& file, int64_t spare_bytes);
/// `metadata` is a JSON object, or empty.
void write_safetensors(Replacement& file, std::span<const NamedArray> arrays,
                       const std::string& metadata);

}  // namespace lx::io
