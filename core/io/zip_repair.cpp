#include "io/zip_repair.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>
#include <utility>

namespace lx::io {
namespace {

/// A little-endian number, at its place in a record.
template <class T>
struct Field {
  size_t at;

  T of(std::string_view record) const {
    T value{};
    std::memcpy(&value, &record[at], sizeof value);
    return value;
  }
  void set(std::string& record, uint64_t number) const {
    const auto value = static_cast<T>(number);
    std::memcpy(&record[at], &value, sizeof value);
  }
};

// An entry of the directory, which its name, extra fields and comment follow.
constexpr size_t entry_bytes = 46;
constexpr std::array<Field<uint32_t>, 3> sizes_and_offset{{{20}, {24}, {42}}};
constexpr Field<uint16_t> name_bytes{28};
constexpr Field<uint16_t> extra_bytes{30};
constexpr Field<uint16_t> comment_bytes{32};
constexpr std::string_view empty_zip64_field("\1\0\0\0", 4);
constexpr Field<uint16_t> zip64_field_bytes{2};

// The zip64 end record, its locator and the plain end record, as one.
constexpr int64_t end_bytes = 56 + 20 + 22;
constexpr Field<uint64_t> directory_bytes{40};
constexpr Field<uint64_t> directory_offset{48};
constexpr Field<uint64_t> end_offset{56 + 8};
constexpr Field<uint32_t> plain_directory_bytes{56 + 20 + 12};

std::string read_text(const File& file, int64_t offset, int64_t bytes) {
  std::string text(bytes, '\0');
  file.read(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

std::string repaired(std::string entry) {
  const size_t extra = entry_bytes + name_bytes.of(entry);
  if (!entry.substr(extra, extra_bytes.of(entry)).starts_with(empty_zip64_field)) return entry;
  std::string field(empty_zip64_field);
  for (const Field number : sizes_and_offset) {
    if (number.of(entry) == UINT32_MAX) field.append("\xFF\xFF\xFF\xFF\0\0\0\0", 8);
  }
  const size_t added = field.size() - empty_zip64_field.size();
  zip64_field_bytes.set(field, added);
  extra_bytes.set(entry, extra_bytes.of(entry) + added);
  return entry.replace(extra, empty_zip64_field.size(), field);
}

}  // namespace

std::optional<ZipTail> repaired_tail(const File& file) {
  const int64_t end_at = file.size() - end_bytes;
  if (end_at < 0) return std::nullopt;
  std::string end = read_text(file, end_at, end_bytes);
  const uint64_t bytes = directory_bytes.of(end);
  if (!end.starts_with("PK\6\6") ||
      std::cmp_greater(bytes, std::min(max_directory_bytes, end_at)) ||
      directory_offset.of(end) != end_at - bytes)
    return std::nullopt;

  ZipTail tail{static_cast<int64_t>(end_at - bytes), {}};
  const std::string directory = read_text(file, tail.offset, end_at - tail.offset);
  for (std::string_view rest = directory; !rest.empty();) {
    if (rest.size() < entry_bytes) return std::nullopt;
    const size_t length =
        entry_bytes + name_bytes.of(rest) + extra_bytes.of(rest) + comment_bytes.of(rest);
    if (rest.size() < length) return std::nullopt;
    tail.bytes += repaired(std::string(rest.substr(0, length)));
    rest.remove_prefix(length);
  }
  if (tail.bytes.size() == bytes) return std::nullopt;
  directory_bytes.set(end, tail.bytes.size());
  plain_directory_bytes.set(end, tail.bytes.size());
  end_offset.set(end, tail.offset + tail.bytes.size());
  tail.bytes += end;
  return tail;
}

}  // namespace lx::io
