#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "io/members.h"
#include "io/zip.h"

namespace lx::io {

inline bool starts_like_zip(std::string_view start) {
  return start.starts_with("PK\3\4") || start.starts_with("PK\5\6");
}

std::vector<Member> list_npz(ZipReader& zip);
/// Fills `to` with all of a member's elements.
void read_npz(ZipReader& zip, const Member& member, std::span<std::byte> to);
void write_npz(AtomicFile& file, std::span<const NamedArray> arrays, bool deflate);

}  // namespace lx::io
