// An .npz file is a zip archive of .npy files.
#include "io/npz.h"

#include <algorithm>
#include <array>
#include <set>

#include "io/byte_order.h"
#include "io/compressed_room.h"
#include "io/element_stream.h"
#include "io/flat_file.h"
#include "io/npy.h"
#include "io/zip.h"
#include "runtime/partition.h"
#include "runtime/progress.h"
#include "runtime/settings.h"

namespace lx::io {
namespace {

constexpr std::string_view suffix = ".npy";
constexpr std::string_view sparse_format = "format";

/// macOS keeps a file's attributes in a twin of almost the same name.
bool is_litter(std::string_view entry) { return entry.starts_with("__MACOSX/"); }

bool starts_like_npy(ZipReader& zip, int64_t entry) {
  std::string start(npy_magic.size(), '\0');
  if (zip.size(entry) < std::ssize(start)) return false;
  zip.open(entry);
  zip.read(std::as_writable_bytes(std::span(start)));
  return start == npy_magic;
}

Error about(const Member& member, const Error& error) {
  return {error.status(), "member " + excerpt(member.name) + ": " + error.what()};
}

StoredArray read_header(ZipReader& zip, int64_t entry) {
  const auto read = [&](int64_t /*offset*/, std::span<std::byte> to) { zip.read(to); };
  Cursor cursor(read, zip.size(entry));
  zip.open(entry);
  StoredArray stored = read_npy_header(cursor);
  if (stored.bytes() < cursor.left()) {
    fail(Status::format_error, "it has ", cursor.left(), " bytes of data, but shape ", stored.shape,
         " of ", stored.dtype, " takes ", stored.bytes());
  }
  return stored;
}

bool may_name_sparse_format(const Member& member) {
  return member.refusal && member.name.ends_with(sparse_format);
}

/// SciPy and MXNet save one as its parts, beside its shape and a string that names its format.
void check_not_sparse(const std::vector<Member>& members) {
  constexpr std::array position_parts{"indices", "row", "coords", "offsets"};
  std::set<std::string_view> names;
  for (const Member& member : members) names.insert(member.name);
  for (const Member& member : members) {
    if (!may_name_sparse_format(member)) continue;
    const std::string prefix = member.name.substr(0, member.name.size() - sparse_format.size());
    const auto has = [&](const char* part) { return names.contains(prefix + part); };
    if (has("shape") && has("data") && std::ranges::any_of(position_parts, has))
      fail(Status::unsupported, "it holds a sparse array");
  }
}

void check_deflated_room(AtomicFile& file, std::span<const NamedArray> arrays) {
  file.leave_room();
  check_compressed_room(file.file().path(), arrays, file.file().room(),
                        [&](std::span<const std::byte> samples) {
                          write_zip(file, {{{"samples", std::ssize(samples)}}}, true,
                                    [&](int64_t /*entry*/) { return std::exchange(samples, {}); });
                          const int64_t size = file.size();
                          file.clear();
                          return size;
                        });
}

std::string_view name_of_array(std::string_view entry) {
  return entry.substr(0, entry.size() - (entry.ends_with(suffix) ? suffix.size() : 0));
}

/// None for an entry that is no array.
std::optional<Member> member_at(ZipReader& zip, int64_t entry) {
  const std::string name = zip.name(entry);
  if (is_litter(name)) return std::nullopt;
  Member member{.name = std::string(name_of_array(name)), .entry = entry};
  try {
    if (!name.ends_with(suffix) && !starts_like_npy(zip, entry)) return std::nullopt;
    member.stored = read_header(zip, entry);
  } catch (const Error& error) {
    if (error.status() == Status::cancelled) throw;
    member.refusal = about(member, error);
  }
  return member;
}

class NpzFile final : public FlatFile {
 public:
  NpzFile(const std::string& path, LoadMode mode) : FlatFile(path, mode) {
    check_member_count(zip_.entries());
  }

  std::vector<Member> list() override {
    std::vector<Member> members;
    for (int64_t entry = 0; entry < zip_.entries(); ++entry) {
      if (std::optional<Member> member = member_at(zip_, entry))
        members.push_back(std::move(*member));
    }
    if (members.empty() && zip_.entries() > 0)
      fail(Status::format_error, "it is a zip archive with no .npy file in it");
    check_not_sparse(members);
    return members;
  }

  /// Goes by the directory, since each header costs a seek, and perhaps a decompressor.
  std::optional<Member> find(const std::string& name) override {
    std::optional<Member> latest;
    for (int64_t entry = 0; entry < zip_.entries(); ++entry) {
      const std::string entry_name = zip_.name(entry);
      const std::string_view stem = name_of_array(entry_name);
      if (stem != name && !stem.ends_with(sparse_format)) continue;
      std::optional<Member> member = member_at(zip_, entry);
      if (!member) continue;
      if (may_name_sparse_format(*member)) return std::nullopt;
      if (stem == name) latest = std::move(member);
    }
    return latest;
  }

  std::string obstacle_to_mapping(const Member& member) const override {
    if (zip_.is_stored(member.entry)) return FlatFile::obstacle_to_mapping(member);
    return "member " + excerpt(member.name) + " is compressed";
  }

  Array map(const Member& member) override {
    Member in_file = member;
    in_file.stored.offset += zip_.data_offset(member.entry);
    return FlatFile::map(in_file);
  }

  /// Through libzip even if it is stored, so that its checksum is checked.
  Array read(const Member& member) override {
    const StoredArray& stored = member.stored;
    Array x = allocate_for(member, axis_order(stored.shape.size(), stored.order));
    inflate(member, {x.data(), x.data() + x.bytes()});
    return x;
  }

 private:
  void inflate(const Member& member, std::span<std::byte> to) try {
    std::vector<std::byte> header(member.stored.offset);
    zip_.open(member.entry);
    zip_.read(header);
    for (const Span part : Partition(std::ssize(to), settings().chunk_bytes)) {
      const std::span bytes = to.subspan(part.first, part.count);
      zip_.read(bytes);
      if (member.stored.big_endian) swap_bytes(bytes, member.stored.dtype);
      checkpoint(part.count / item_bytes(member.stored.dtype));
    }
    zip_.expect_end();
  } catch (const Error& error) {
    throw about(member, error);
  }

  ZipReader zip_{file};
};

void write_archive(AtomicFile& file, std::span<const NamedArray> arrays, bool deflate) {
  std::vector<std::string> headers;
  std::vector<ZipEntry> entries;
  for (const auto& [name, x] : arrays) {
    headers.push_back(npy_header(npy_layout(x)));
    entries.push_back({name + to_text(suffix), std::ssize(headers.back()) + x.bytes()});
    if (is_litter(name))
      fail(Status::invalid_argument, "readers would pass over the name ", excerpt(name));
  }
  check_zip_directory(entries);
  int64_t bytes = 0;
  for (const NamedArray& each : arrays) bytes += each.array.bytes();
  if (deflate) {
    check_deflated_room(file, arrays);
  } else {
    file.expect_size(bytes);
  }
  int64_t current = -1;
  std::optional<ElementStream> elements;
  write_zip(file, entries, deflate, [&](int64_t entry) {
    if (std::exchange(current, entry) == entry && elements) return elements->next();
    elements.emplace(arrays[entry].array, npy_order(arrays[entry].array));
    return std::as_bytes(std::span(headers[entry]));
  });
}

}  // namespace

std::unique_ptr<Container> open_npz(const std::string& path, const LoadOptions& options) {
  return std::make_unique<NpzFile>(path, options.mode);
}

void write_npz(const SaveRequest& request) {
  request.write_file(
      [&](AtomicFile& file) { write_archive(file, request.arrays, request.options.compress); });
}

}  // namespace lx::io
