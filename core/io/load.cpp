// Tells the formats apart, and turns what they list into arrays.
#include "io/load.h"

#include <fcntl.h>
#include <unistd.h>

#include <map>

#include "backend/devices.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/params.h"
#include "io/safetensors.h"
#include "runtime/mapping.h"
#include "runtime/progress.h"
#include "runtime/settings.h"
#include "runtime/threads.h"
#include "source/settling.h"

namespace lx::io {
namespace {

/// Of two members with one name the later counts, as it does for the programs that write them.
std::vector<Member> without_repeats(std::vector<Member> listed) {
  std::vector<Member*> latest;
  std::map<std::string_view, size_t> places;
  for (Member& member : listed) {
    check_name(member.name, Status::format_error);
    const auto [place, is_new] = places.try_emplace(member.name, latest.size());
    if (is_new) latest.emplace_back();
    latest[place->second] = &member;
    poll();
  }
  std::vector<Member> members;
  members.reserve(latest.size());
  for (Member* member : latest) members.push_back(std::move(*member));
  return members;
}

void reverse_each(std::span<std::byte> bytes, DType dtype) {
  with_bits(dtype, [&]<class K>(K) {
    for (size_t at = 0; at < bytes.size(); at += sizeof(K))
      std::ranges::reverse(bytes.subspan(at, sizeof(K)));
  });
}

/// Calls `visit(offset, bytes)` on every thread for the chunks of a contiguous array.
template <class Visitor>
void for_each_chunk(const Array& x, const Visitor& visit) {
  const Partition chunks(x.bytes(), settings().chunk_bytes);
  Team::for_work(x.bytes(), 1).run(chunks.count(), [&](int64_t index, int64_t /*worker*/) {
    const Span chunk = chunks[index];
    visit(chunk.first, std::span(x.data() + chunk.first, chunk.count));
  });
}

Array allocate_copy(const StoredArray& stored, bool can_map) try {
  return allocate(stored.shape, stored.dtype, Device{},
                  axis_order(stored.shape.size(), stored.order));
} catch (const Error& error) {
  if (error.status() != Status::out_of_memory || !can_map) throw;
  fail(error.status(), error.what(), "; map the file instead, since a mapping needs no memory");
}

Format format_of(std::string_view start) {
  if (start.starts_with(npy_magic)) return Format::npy;
  // Before the other two, whose magic numbers are also possible lengths of its header.
  if (starts_like_safetensors(start)) return Format::safetensors;
  if (starts_like_zip(start)) return Format::npz;
  if (start.starts_with(params_magic)) return Format::params;
  fail(Status::format_error, "it is not a .npy, .npz, safetensors or .params file: it ",
       start.empty() ? "is empty" : "starts with " + excerpt(start));
}

class Source {
 public:
  Source(const std::string& path, LoadMode mode)
      : file(path, mode == LoadMode::map_writable ? O_RDWR : O_RDONLY), mode_(mode) {}

  std::vector<Member> list() { return without_repeats(list_by_format()); }

  /// All are checked before any is read.
  std::vector<NamedArray> open(std::span<const Member> members) {
    int128 bytes = 0;
    bool can_map = !zip_;
    for (const Member& member : members) {
      if (member.refusal) throw Error(*member.refusal);
      can_map = can_map && !member.stored.big_endian;
      if (mode_ != LoadMode::copy && !can_map) {
        fail(Status::unsupported, "it is ", zip_ ? "an .npz file" : "big-endian",
             ", so it can be read but not mapped");
      }
      bytes += member.stored.bytes();
    }
    const WorkEstimate estimate(static_cast<int64_t>(std::min<int128>(bytes, INT64_MAX)));
    std::vector<NamedArray> arrays;
    const std::shared_ptr<const MetadataText> text = metadata();
    for (const Member& member : members) {
      const Array x = mode_ == LoadMode::copy ? read(member, can_map) : map(member.stored);
      arrays.push_back({member.name, text ? with_metadata(x, text) : x});
      arrays.back().array.missing = member.stored.missing;
    }
    return arrays;
  }

  // These two are known once the file has been listed.
  Format format() const { return format_; }
  std::shared_ptr<const MetadataText> metadata() const {
    return metadata_ ? std::make_shared<MetadataText>(file, *metadata_) : nullptr;
  }

  const File file;

 private:
  std::vector<Member> list_by_format() {
    const auto read = [&](int64_t offset, std::span<std::byte> to) { file.read(offset, to); };
    Cursor cursor(read, file.size());
    format_ = format_of(Cursor(cursor).text(std::min<int64_t>(cursor.left(), 24)));
    if (format_ == Format::npy) return {{unnamed(0), read_npy_header(cursor)}};
    if (format_ == Format::npz) return list_npz(zip_.emplace(file));
    if (format_ == Format::params) return list_params(cursor);
    SafetensorsHeader header = list_safetensors(cursor, spare_bytes());
    metadata_ = header.metadata;
    return std::move(header.members);
  }

  Array read(const Member& member, bool can_map) {
    const StoredArray& stored = member.stored;
    Array x = allocate_copy(stored, can_map);
    if (zip_) read_npz(*zip_, member, {x.data(), x.data() + x.bytes()});
    if (zip_ && !stored.big_endian) return x;
    for_each_chunk(x, [&](int64_t offset, std::span<std::byte> bytes) {
      if (!zip_) file.read(stored.offset + offset, bytes);
      if (stored.big_endian) reverse_each(bytes, stored.dtype);
      checkpoint(std::ssize(bytes));
    });
    return x;
  }

  Array map(const StoredArray& stored) {
    const bool writable = mode_ == LoadMode::map_writable;
    if (!mapping_) {
      mapping_ = std::make_shared<Mapping>(
          file, writable ? Mapping::Access::write : Mapping::Access::read);
      if (writable) before_writing_file(*mapping_);
    }
    if (writable) file.reserve(stored.offset, stored.bytes());
    return stored.view(mapping_, !writable);
  }

  LoadMode mode_;
  Format format_ = Format::npy;
  std::optional<MetadataPlace> metadata_;
  std::optional<ZipReader> zip_;
  /// One for all members, since a process may have only so many.
  std::shared_ptr<Mapping> mapping_;
};

/// Calls `use(Source&)`, and puts the path into the messages that lack it.
template <class Use>
auto with_source(const std::string& path, LoadMode mode, const Use& use) {
  if (access(path.c_str(), F_OK) != 0) check_not_url(path);
  Source source(path, mode);
  try {
    return use(source);
  } catch (const Error& error) {
    if (error.status() == Status::io_error) throw;
    fail(error.status(), "cannot use '", path, "': ", error.what());
  }
}

std::string list_names(const std::vector<Member>& members) {
  constexpr size_t most_listed = 8;
  std::string text = to_text(members.size()) + (members.size() == 1 ? " array" : " arrays");
  for (size_t i = 0; i < std::min(members.size(), most_listed); ++i)
    text += (i == 0 ? ": " : ", ") + excerpt(members[i].name);
  return members.size() > most_listed ? text + ", ..." : text;
}

void infer_extent(StoredArray& stored, int64_t available) {
  int64_t* open = std::ranges::find(stored.shape, -1);
  if (open == stored.shape.end()) return;
  *open = 1;
  const int64_t unit = stored.bytes();
  *open = -1;
  if (unit == 0 || available % unit != 0) {
    fail(Status::format_error, "its ", available, " bytes from offset ", stored.offset,
         " do not make shape ", stored.shape, " of ", stored.dtype);
  }
  *open = available / unit;
}

}  // namespace

Array load(const std::string& path, const std::optional<std::string>& name, LoadMode mode) {
  return with_source(path, mode, [&](Source& source) {
    const std::vector<Member> members = source.list();
    if (!name && members.size() != 1) {
      fail(Status::invalid_argument, "it holds ", list_names(members),
           "; name one, or load them all");
    }
    const auto member = name ? std::ranges::find(members, *name, &Member::name) : members.begin();
    if (name && member == members.end()) {
      fail(Status::invalid_argument, "it has no array ", excerpt(*name), " among its ",
           list_names(members));
    }
    return source.open({member, 1}).front().array;
  });
}

std::vector<NamedArray> load_all(const std::string& path, LoadMode mode) {
  return with_source(path, mode, [](Source& source) { return source.open(source.list()); });
}

Array load_raw(const std::string& path, StoredArray stored, LoadMode mode) {
  return with_source(path, mode, [&](Source& source) {
    const int64_t size = source.file.size();
    if (stored.offset < 0 || stored.offset > size)
      fail(Status::out_of_range, "offset is ", stored.offset, ", but it has ", size, " bytes");
    infer_extent(stored, size - stored.offset);
    stored.check_within(size - stored.offset);
    const Member only{unnamed(0), stored};
    return source.open({&only, 1}).front().array;
  });
}

Metadata load_metadata(const std::string& path) {
  return with_source(path, LoadMode::copy, [](Source& source) {
    source.list();
    const auto text = source.metadata();
    return text ? parse_metadata(text->json()) : Metadata();
  });
}

bool are_mapped_from(const std::string& path, Format format,
                     std::span<const NamedArray> arrays) try {
  Source source(path, LoadMode::map);
  const std::vector<Member> members = source.list();
  if (source.format() != format || members.size() != arrays.size()) return false;
  std::map<std::string_view, const Array*> by_name;
  for (const auto& [name, x] : arrays) by_name[name] = &x;
  return std::ranges::all_of(source.open(members), [&](const NamedArray& stored) {
    const Array* x = by_name[stored.name];
    // A read-only one may show an older copy of the file, on overlayfs.
    return x && !x->read_only() && x->dtype() == stored.array.dtype() &&
           x->lines_up_with(stored.array);
  });
} catch (const Error& error) {
  if (error.status() != Status::format_error && error.status() != Status::unsupported) throw;
  return false;
}

}  // namespace lx::io
