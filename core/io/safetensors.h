#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/container.h"
#include "io/cursor.h"

namespace lx::io {

/// The format has no magic number, but its JSON starts right after its length, which is far below
/// 2^56.
inline bool starts_like_safetensors(std::string_view start) {
  return start.size() > 8 && start[7] == '\0' && start[8] == '{';
}

std::unique_ptr<Container> open_safetensors(const std::string& path, const LoadOptions& options);
void write_safetensors(const SaveRequest& request);

struct SafetensorsHeader {
  std::vector<Member> members;
  /// Where in the file the JSON object of its metadata lies, if it has one.
  std::optional<MetadataPlace> metadata;
};

/// `spare_bytes` is the memory that reading the header may take.
SafetensorsHeader list_safetensors(Cursor& file, int64_t spare_bytes);
/// Everything before the data, for all the arrays of a mapped file, where they lie. It fills `room`
/// bytes, unless it needs more.
std::string safetensors_header_in_place(std::span<const NamedArray> arrays, int64_t room);

}  // namespace lx::io
