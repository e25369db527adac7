// The calls that read and write files.
#include <longaxis.h>

#include <utility>

#include "file_lists.h"
#include "guard.h"
#include "handles.h"
#include "io/load.h"
#include "io/save.h"
#include "options.h"
#include "source/chunk_source.h"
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

std::optional<std::string> given_text(const char* text) {
  return text ? std::optional<std::string>(text) : std::nullopt;
}

std::optional<io::Labels> given_texts(lx_texts texts, const char* name) {
  if (texts.count == LX_NONE) return std::nullopt;
  check_list(static_cast<const void*>(texts.items), texts.count, name);
  io::Labels labels;
  for (const char* text : std::span(texts.items, texts.count))
    labels.emplace_back(&required(text, name));
  return labels;
}

std::optional<bool> given_presence(lx_presence presence, const char* name) {
  if (checked_enum(presence, int{LX_PRESENT}, name) == LX_DETECT) return std::nullopt;
  return presence == LX_PRESENT;
}

/// For any struct with the options of the group "reading".
template <class Given>
io::LoadOptions load_options(const Given& given, lx_load_mode mode = LX_LOAD_COPY) {
  io::TextOptions text;
  if (given.dtype != LX_NO_DTYPE) text.dtype = from_value<DType>(lx_int(given.dtype), "dtype");
  text.separator = given_text(given.separator);
  text.decimal = given_text(given.decimal);
  text.header = given_presence(given.header, "header");
  text.row_names = given_presence(given.row_names, "row_names");
  if (given.skip_lines != LX_NONE) text.skip_lines = given.skip_lines;
  if (const auto [items, count] = given.columns; count != LX_NONE) {
    check_list(items, count, "columns");
    text.columns.emplace(items, items + count);
  }
  text.named_columns = given_texts(given.named_columns, "named_columns");
  text.missing_words = given_texts(given.missing_words, "missing_words");
  return {load_mode(mode), given.follow_external, std::move(text)};
}

std::optional<io::Metadata> given_metadata(lx_metadata given) {
  if (given.count == LX_NONE) return std::nullopt;
  check_list(given.items, given.count, "metadata");
  io::Metadata metadata;
  for (const auto& [key, value] : std::span(given.items, given.count))
    metadata.emplace_back(&required(key, "a metadata key"), &required(value, "a metadata value"));
  return metadata;
}

template <class Given>
io::SaveOptions save_options(const Given& given) {
  io::SaveOptions options{given.compress, given_metadata(given.metadata)};
  if (given.chunks.count != LX_NONE)
    options.chunks = from_value<Dims>(lx_dims_value(given.chunks), "chunks");
  return options;
}

}  // namespace

lx_status lx_load(const char* path, const lx_load_options* options, lx_array* result) {
  return guarded("load", [&] {
    lx_array& place = required(result, "result");
    const auto given = over_defaults(options, lx_load_defaults());
    place = new_handle(io::load(&required(path, "path"), given_text(given.member),
                                load_options(given, given.mode)));
  });
}

lx_status lx_load_all(const char* path, const lx_load_all_options* options, lx_member** members,
                      lx_dim_t* count) {
  return guarded("load_all", [&] {
    lx_member*& list = required(members, "members");
    lx_dim_t& length = required(count, "count");
    const auto given = over_defaults(options, lx_load_all_defaults());
    const auto arrays = io::load_all(&required(path, "path"), load_options(given, given.mode));
    list = new_members(arrays);
    length = std::ssize(arrays);
  });
}

lx_status lx_members(const char* path, const lx_members_options* options, lx_member_info** infos,
                     lx_dim_t* count) {
  return guarded("members", [&] {
    lx_member_info*& list = required(infos, "infos");
    lx_dim_t& length = required(count, "count");
    const auto given = over_defaults(options, lx_members_defaults());
    const auto members = io::list_members(&required(path, "path"), load_options(given));
    list = new_member_infos(members);
    length = std::ssize(members);
  });
}

lx_status lx_load_labels(const char* path, lx_dim_t axis, const lx_load_labels_options* options,
                         lx_texts* labels) {
  return guarded("load_labels", [&] {
    lx_texts& place = required(labels, "labels");
    const auto given = over_defaults(options, lx_load_labels_defaults());
    place = new_texts(io::load_labels(&required(path, "path"), axis, load_options(given)));
  });
}

lx_status lx_decoded_chunks(lx_dim_t* count) {
  return guarded("decoded_chunks", [&] { required(count, "count") = decoded_chunks(); });
}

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

lx_status lx_save(const char* path, lx_array x, const lx_save_options* options) {
  return guarded("save", [&] {
    const auto given = over_defaults(options, lx_save_defaults());
    io::SaveOptions chosen = save_options(given);
    chosen.row_names = given_texts(given.row_names, "row_names");
    chosen.column_names = given_texts(given.column_names, "column_names");
    io::save(&required(path, "path"), lookup(x, "x"), chosen);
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
    io::save_all(&required(path, "path"), arrays, save_options(given));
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
