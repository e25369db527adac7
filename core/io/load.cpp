// Turns what a container lists into arrays.
#include "io/load.h"

#include <unistd.h>

#include <map>

#include "io/flat_file.h"
#include "io/paths.h"
#include "runtime/progress.h"

namespace lx::io {
namespace {

/// Of two members with one name the later counts, as it does for the programs that write them.
std::vector<Member> distinct_members(Container& container) {
  std::vector<Member> listed = container.list();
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

std::string list_names(const std::vector<Member>& members) {
  constexpr size_t most_listed = 8;
  std::string text = to_text(members.size()) + (members.size() == 1 ? " array" : " arrays");
  for (size_t i = 0; i < std::min(members.size(), most_listed); ++i)
    text += (i == 0 ? ": " : ", ") + excerpt(members[i].name);
  return members.size() > most_listed ? text + ", ..." : text;
}

Member only_member(std::vector<Member> members) {
  if (std::ranges::any_of(members, [](const Member& each) { return !each.refusal; })) {
    std::erase_if(members, [](const Member& each) { return each.refusal.has_value(); });
  } else if (!members.empty()) {
    members.resize(1);  // for its refusal
  }
  if (members.size() != 1) {
    fail(Status::invalid_argument, "it holds ", list_names(members),
         members.empty() ? "" : "; name one, or load them all");
  }
  return std::move(members.front());
}

Member chosen_member(Container& container, const std::optional<std::string>& name) {
  if (!name) return only_member(distinct_members(container));
  if (std::optional<Member> found = container.find(*name)) return std::move(*found);
  std::vector<Member> members = distinct_members(container);
  const auto member = std::ranges::find(members, *name, &Member::name);
  if (member == members.end()) {
    const std::string group = name->substr(name->starts_with('/') ? 1 : 0) + '/';
    if (std::ranges::count(members, group + "indptr", &Member::name) > 0) {
      fail(Status::unsupported, excerpt(*name), " is a sparse matrix, of which only the vectors ",
           excerpt(group + "data"), ", 'indices' and 'indptr' can be loaded");
    }
    fail(Status::invalid_argument, "it has no array ", excerpt(*name), " among its ",
         list_names(members));
  }
  return std::move(*member);
}

/// All are checked before any is read.
std::vector<NamedArray> open_members(Container& container, std::span<const Member> members,
                                     LoadMode mode) {
  int128 elements = 0;
  for (const Member& member : members) {
    if (member.refusal) throw Error(*member.refusal);
    const std::string obstacle = container.obstacle_to_mapping(member);
    if (mode != LoadMode::copy && !obstacle.empty())
      fail(Status::unsupported, obstacle, ", so it can be read but not mapped");
    elements += member.stored.bytes() / item_bytes(member.stored.dtype);
  }
  const WorkEstimate estimate(static_cast<int64_t>(std::min<int128>(elements, INT64_MAX)));
  std::vector<NamedArray> arrays;
  const std::shared_ptr<const MetadataText> text = container.metadata();
  for (const Member& member : members) {
    const Array x = mode == LoadMode::copy ? container.read(member) : container.map(member);
    arrays.push_back({member.name, text ? with_metadata(x, text) : x});
    arrays.back().array.missing = member.stored.missing;
  }
  Call::current().confirm_inputs();
  return arrays;
}

/// Gives what `use()` does, and puts the path into the messages that lack it.
template <class Use>
auto naming_path(const std::string& path, const Use& use) try {
  return use();
} catch (const Error& error) {
  if (error.status() == Status::io_error) throw;
  fail(error.status(), "cannot use '", path, "': ", error.what());
}

void check_local(const std::string& path) {
  if (access(path.c_str(), F_OK) != 0) check_not_url(path);
}

/// Gives what `use(Container&)` does.
template <class Use>
auto with_container(const std::string& path, const LoadOptions& options, const Use& use) {
  check_local(path);
  return naming_path(path, [&] {
    const Format& format = format_of_file(path, options);
    if (options.mode == LoadMode::map_writable && !format.has(Format::maps_for_writing)) {
      fail(Status::unsupported, "it is ", format.name,
           ", so it cannot be mapped for writing; save it as .npy, which can");
    }
    if (const char* option = options.text.first_given(); option && !format.has(Format::is_text))
      fail(Status::unsupported, "it is ", format.name, ", but ", option, " is only for text");
    return use(*format.open(path, options));
  });
}

/// Elements at an offset that the caller knows.
class RawFile final : public FlatFile {
 public:
  RawFile(const std::string& path, const StoredArray& stored, LoadMode mode)
      : FlatFile(path, mode), stored_(stored) {}

  std::vector<Member> list() override {
    const int64_t size = file.size();
    if (stored_.offset < 0 || stored_.offset > size)
      fail(Status::out_of_range, "offset is ", stored_.offset, ", but it has ", size, " bytes");
    infer_extent(size - stored_.offset);
    stored_.check_within(size - stored_.offset);
    return {{unnamed(0), stored_}};
  }

 private:
  void infer_extent(int64_t available) {
    int64_t* open = std::ranges::find(stored_.shape, -1);
    if (open == stored_.shape.end()) return;
    *open = 1;
    const int64_t unit = stored_.bytes();
    *open = -1;
    if (unit == 0 || available % unit != 0) {
      fail(Status::format_error, "its ", available, " bytes from offset ", stored_.offset,
           " do not make shape ", stored_.shape, " of ", stored_.dtype);
    }
    *open = available / unit;
  }

  StoredArray stored_;
};

}  // namespace

Array load(const std::string& path, const std::optional<std::string>& name,
           const LoadOptions& options) {
  return with_container(path, options, [&](Container& container) {
    const Member member = chosen_member(container, name);
    return open_members(container, {&member, 1}, options.mode).front().array;
  });
}

std::vector<NamedArray> load_all(const std::string& path, const LoadOptions& options) {
  return with_container(path, options, [&](Container& container) {
    return open_members(container, distinct_members(container), options.mode);
  });
}

Array load_raw(const std::string& path, StoredArray stored, LoadMode mode) {
  check_local(path);
  return naming_path(path, [&] {
    RawFile raw(path, stored, mode);
    return open_members(raw, raw.list(), mode).front().array;
  });
}

std::vector<Member> list_members(const std::string& path, LoadOptions options) {
  options.mode = LoadMode::map;
  return with_container(path, options, distinct_members);
}

Labels load_labels(const std::string& path, int64_t axis, LoadOptions options) {
  if (axis != 0 && axis != 1) fail(Status::out_of_range, "axis is ", axis, ", but must be 0 or 1");
  options.mode = LoadMode::map;
  return with_container(path, options, [&](Container& each) { return each.labels(axis); });
}

Metadata load_metadata(const std::string& path) {
  return with_container(path, {.mode = LoadMode::map}, [](Container& container) {
    const auto text = container.metadata();
    return text ? parse_metadata(text->json()) : Metadata();
  });
}

bool are_mapped_from(const std::string& path, const Format& format,
                     std::span<const NamedArray> arrays) try {
  const LoadOptions mapped{.mode = LoadMode::map};
  if (!format.has(Format::maps_for_writing) || &format_of_file(path, mapped) != &format)
    return false;
  const std::vector<NamedArray> stored = load_all(path, mapped);
  std::map<std::string_view, const Array*> by_name;
  for (const auto& [name, x] : arrays) by_name[name] = &x;
  return stored.size() == arrays.size() && std::ranges::all_of(stored, [&](const NamedArray& each) {
           const Array* x = by_name[each.name];
           // A read-only one may show an older copy of the file, on overlayfs.
           return x && !x->read_only() && x->dtype() == each.array.dtype() &&
                  x->lines_up_with(each.array);
         });
} catch (const Error& error) {
  if (error.status() != Status::format_error && error.status() != Status::unsupported) throw;
  return false;
}

}  // namespace lx::io
