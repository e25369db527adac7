// The calls that read and write files.
#include <longaxis.h>

#include <cstring>
#include <utility>

#include "guard.h"
#include "handles.h"
#include "io/load.h"
#include "io/save.h"
#include "options.h"
#include "values.h"

using namespace lx;
using namespace lx::capi;

namespace {

static_assert(static_cast<lx_load_mode>(io::LoadMode::map) == LX_LOAD_MAP);
static_assert(static_cast<lx_load_mode>(io::LoadMode::map_writable) == LX_LOAD_MAP_WRITABLE);

io::LoadMode load_mode(lx_load_mode mode) {
  return checked_enum(mode, io::LoadMode::map_writable, "mode");
}

io::StoredArray described(lx_dtype dtype, lx_dims shape, lx_order order) {
  return {from_value<DType>(lx_int(dtype), "dtype"),
          from_value<Dims>(lx_dims_value(shape), "shape"),
          from_value<Order>(lx_int(order), "order")};
}

/// One block, with the names after the members, and a handle for each array or for none.
lx_member* new_members(const std::vector<io::NamedArray>& arrays) {
  size_t bytes = arrays.size() * sizeof(lx_member);
  for (const io::NamedArray& each : arrays) bytes += each.name.size() + 1;
  std::unique_ptr<lx_member, decltype(&lx_free_members)> list(
      static_cast<lx_member*>(::operator new(bytes)), lx_free_members);
  lx_member* next = list.get();
  char* names = reinterpret_cast<char*>(next + arrays.size());
  try {
    for (const auto& [name, x] : arrays) {
      *next = {names, new_handle(x)};
      names = stpcpy(names, name.c_str()) + 1;
      ++next;
    }
  } catch (...) {
    for (const lx_member& made : std::span(list.get(), next)) release(made.array);
    throw;
  }
  return list.release();
}

/// One block, with the texts after the entries.
lx_metadata new_metadata(const io::Metadata& metadata) {
  size_t bytes = metadata.size() * sizeof(lx_metadata_entry);
  for (const auto& [key, value] : metadata) {
    if (key.find('\0') != std::string::npos || value.find('\0') != std::string::npos)
      fail(Status::unsupported, "the metadata at key ", io::excerpt(key), " holds a null byte");
    bytes += key.size() + value.size() + 2;
  }
  auto* const entries = static_cast<lx_metadata_entry*>(::operator new(bytes));
  char* texts = reinterpret_cast<char*>(entries + metadata.size());
  const auto keep = [&](const std::string& text) {
    return std::exchange(texts, stpcpy(texts, text.c_str()) + 1);
  };
  for (lx_metadata_entry* next = entries; const auto& [key, value] : metadata)
    *next++ = {keep(key), keep(value)};
  return {entries, std::ssize(metadata)};
}

io::SaveOptions save_options(bool compress, lx_metadata given) {
  if (given.count == LX_NONE) return {compress, std::nullopt};
  check_list(given.items, given.count, "metadata");
  io::Metadata metadata;
  for (const auto& [key, value] : std::span(given.items, given.count))
    metadata.emplace_back(&required(key, "a metadata key"), &required(value, "a metadata value"));
  return {compress, std::move(metadata)};
}

}  // namespace

lx_status lx_load(const char* path, const lx_load_options* options, lx_array* result) {
  return guarded("load", [&] {
    lx_array& place = required(result, "result");
    const auto given = over_defaults(options, lx_load_defaults());
    std::optional<std::string> member;
    if (given.member) member = given.member;
    place = new_handle(io::load(&required(path, "path"), member, load_mode(given.mode)));
  });
}

lx_status lx_load_all(const char* path, const lx_load_all_options* options, lx_member** members,
                      lx_dim_t* count) {
  return guarded("load_all", [&] {
    lx_member*& list = required(members, "members");
    lx_dim_t& length = required(count, "count");
    const auto given = over_defaults(options, lx_load_all_defaults());
    const auto arrays = io::load_all(&required(path, "path"), load_mode(given.mode));
    list = new_members(arrays);
    length = std::ssize(arrays);
  });
}

void lx_free_members(lx_member* members) { ::operator delete(members); }

lx_status lx_load_raw(const char* path, lx_dtype dtype, const lx_load_raw_options* options,
                      lx_array* result) {
  return guarded("load_raw", [&] {
    lx_array& place = required(result, "result");
    const auto given = over_defaults(options, lx_load_raw_defaults());
    const lx_dim_t rest = -1;
    const lx_dims shape = given.shape.count == LX_NONE ? lx_dims_of(&rest, 1) : given.shape;
    io::StoredArray stored = described(dtype, shape, given.order);
    stored.offset = given.offset;
    stored.big_endian = given.big_endian && item_bytes(stored.dtype) > 1;
    place = new_handle(io::load_raw(&required(path, "path"), stored, load_mode(given.mode)));
  });
}

lx_status lx_load_metadata(const char* path, lx_metadata* metadata) {
  return guarded("load_metadata", [&] {
    lx_metadata& place = required(metadata, "metadata");
    place = new_metadata(io::load_metadata(&required(path, "path")));
  });
}

void lx_free_metadata(lx_metadata metadata) {
  ::operator delete(const_cast<lx_metadata_entry*>(metadata.items));
}

lx_status lx_save(const char* path, lx_array x, const lx_save_options* options) {
  return guarded("save", [&] {
    const auto given = over_defaults(options, lx_save_defaults());
    io::save(&required(path, "path"), lookup(x, "x"), save_options(given.compress, given.metadata));
  });
}

lx_status lx_save_all(const char* path, const lx_member* members, lx_dim_t count,
                      const lx_save_all_options* options) {
  return guarded("save_all", [&] {
    const auto given = over_defaults(options, lx_save_all_defaults());
    check_list(members, count, "members");
    std::vector<io::NamedArray> arrays;
    for (const lx_member& member : std::span(members, count)) {
      const std::string name = &required(member.name, "a member's name");
      arrays.push_back({name, lookup(member.array, ("member " + io::excerpt(name)).c_str())});
    }
    io::save_all(&required(path, "path"), arrays, save_options(given.compress, given.metadata));
  });
}

lx_status lx_create_file(const char* path, lx_dims shape, const lx_create_file_options* options,
                         lx_array* result) {
  return guarded("create_file", [&] {
    lx_array& place = required(result, "result");
    const auto given = over_defaults(options, lx_create_file_defaults());
    io::StoredArray wanted =
        described(given.dtype == LX_NO_DTYPE ? LX_FLOAT64 : given.dtype, shape, given.order);
    wanted.missing = to_missing(given.missing, wanted.dtype);
    place = new_handle(io::create_file(&required(path, "path"), wanted, given.overwrite));
  });
}

lx_status lx_flush(lx_array x) {
  return guarded("flush", [&] { lookup(x, "x").storage().flush(); });
}
