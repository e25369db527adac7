// The calls that read and write files.
#include <longaxis.h>

#include <cstring>

#include "guard.h"
#include "handles.h"
#include "io/load.h"
#include "io/save.h"
#include "values.h"

using namespace lx;
using namespace lx::capi;

namespace {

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

}  // namespace

lx_status lx_load(const char* path, lx_load_mode mode, lx_array* result) {
  return guarded("load", [&] {
    lx_array& place = required(result, "result");
    place = new_handle(io::load(&required(path, "path"), std::nullopt, load_mode(mode)));
  });
}

lx_status lx_load_member(const char* path, const char* name, lx_load_mode mode, lx_array* result) {
  return guarded("load_member", [&] {
    lx_array& place = required(result, "result");
    place = new_handle(io::load(&required(path, "path"), &required(name, "name"), load_mode(mode)));
  });
}

lx_status lx_load_all(const char* path, lx_load_mode mode, lx_member** members, lx_dim_t* count) {
  return guarded("load_all", [&] {
    lx_member*& list = required(members, "members");
    lx_dim_t& length = required(count, "count");
    const auto arrays = io::load_all(&required(path, "path"), load_mode(mode));
    list = new_members(arrays);
    length = std::ssize(arrays);
  });
}

void lx_free_members(lx_member* members) { ::operator delete(members); }

lx_status lx_load_raw(const char* path, lx_dtype dtype, lx_dims shape, lx_order order,
                      lx_dim_t offset, lx_load_mode mode, lx_array* result) {
  return guarded("load_raw", [&] {
    lx_array& place = required(result, "result");
    io::StoredArray stored = described(dtype, shape, order);
    stored.offset = offset;
    place = new_handle(io::load_raw(&required(path, "path"), stored, load_mode(mode)));
  });
}

lx_status lx_save(const char* path, lx_array x) {
  return guarded("save", [&] { io::save(&required(path, "path"), lookup(x, "x")); });
}

lx_status lx_save_all(const char* path, const lx_member* members, lx_dim_t count, bool compress) {
  return guarded("save_all", [&] {
    check_list(members, count, "members");
    std::vector<io::NamedArray> arrays;
    for (const lx_member& member : std::span(members, count)) {
      const std::string name = &required(member.name, "a member's name");
      arrays.push_back({name, lookup(member.array, ("member " + io::excerpt(name)).c_str())});
    }
    io::save_all(&required(path, "path"), arrays, compress);
  });
}

lx_status lx_create_file(const char* path, lx_dtype dtype, lx_dims shape, lx_order order,
                         lx_array* result) {
  return guarded("create_file", [&] {
    lx_array& place = required(result, "result");
    const io::StoredArray wanted = described(dtype, shape, order);
    place = new_handle(
        io::create_file(&required(path, "path"), wanted.dtype, wanted.shape, wanted.order));
  });
}

lx_status lx_flush(lx_array x) {
  return guarded("flush", [&] { lookup(x, "x").storage().flush(); });
}
