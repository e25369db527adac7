#include "io/zarr/metadata.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "io/npy.h"
#include "math/box.h"

namespace lx::io::zarr {
namespace {

[[noreturn]] void refuse_field(const char* name, const Json& value, const char* wanted) {
  fail(Status::format_error, "its ", name, " is ", excerpt(to_text(value)), ", and not ", wanted);
}

/// Version 3 has a name and a configuration, or only the name. Version 2 has an id among the rest.
struct Extension {
  Extension(const Json& given, const char* role)
      : configuration(given["id"].is_null() ? given["configuration"] : given) {
    const Json& called =
        given.kind == Json::Kind::string ? given : given[given["id"].is_null() ? "name" : "id"];
    if (called.kind != Json::Kind::string) refuse_field(role, given, "something with a name");
    name = called.text;
  }

  std::string name;
  const Json& configuration;
};

Dims extents_in(const Json& object, const char* name) {
  const Json& list = object[name];
  const auto refuse = [&] {
    refuse_field(name, list, "a list of whole numbers from 0 to 2^63 - 1");
  };
  if (list.kind != Json::Kind::list) refuse();
  check_rank(list.items.size());
  Dims extents;
  for (const Json& each : list.items) extents.push_back(each.count().value_or(-1));
  if (extents.contains(-1)) refuse();
  return extents;
}

/// Whether a field has the second of its two values. It may be left out for the first.
bool is_second(const Json& object, const char* name, const char* first, const char* second) {
  const Json& given = object[name];
  if (!given.is_null() && !given.is(first) && !given.is(second))
    refuse_field(name, given, (excerpt(first) + " or " + excerpt(second)).c_str());
  return given.is(second);
}

std::optional<Scalar> number_in(const Json& value) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (value.is("NaN")) return Scalar(std::numeric_limits<double>::quiet_NaN());
  if (value.is("Infinity")) return Scalar(infinity);
  return value.is("-Infinity") ? Scalar(-infinity) : value.number;
}

uint64_t fill_in(const Json& metadata, DType dtype) {
  const Json& fill = metadata["fill_value"];
  if (fill.is_null()) return 0;
  if (const std::optional<Scalar> number = number_in(fill)) {
    if (is_float(dtype)) return convert_bits(to_bits(number->real()), DType::float64, dtype);
    if (number->whole() && number->fits(dtype)) return number->bits(dtype, "fill_value");
  }
  const std::string& text = fill.text;
  uint64_t bits = 0;
  const char* end = text.data() + text.size();
  if (!text.starts_with("0x") || std::ssize(text) != 2 + 2 * item_bytes(dtype) ||
      std::from_chars(&text[2], end, bits, 16).ptr != end)
    refuse_field("fill_value", fill, ("an element of " + to_text(dtype)).c_str());
  return bits;
}

/// xarray writes the _FillValue of floats as the base 64 of a little-endian double.
std::optional<Scalar> double_in_base_64(std::string_view text) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  if (text.size() != 12 || text.find_first_not_of(digits) != 11) return std::nullopt;
  uint128 bits = 0;
  for (const char digit : text.substr(0, 11)) bits = bits << 6 | digits.find(digit);
  return Scalar::of_bits(__builtin_bswap64(static_cast<uint64_t>(bits >> 2)), DType::float64);
}

Attributes attributes_in(const Json& object) {
  Attributes attributes;
  for (const char* name : value_attributes) {
    const Json& given = object[name];
    if (given.is_null()) continue;
    Attribute& attribute = attributes[name];
    attribute.text =
        given.number && given.number->dtype() == DType::boolean && given.number->real() == 1
            ? "true"
            : given.text;
    for (const Json& each : given.kind == Json::Kind::list ? given.items : std::span(&given, 1)) {
      std::optional<Scalar> number = number_in(each);
      if (!number) number = double_in_base_64(attribute.text);
      if (number && std::ssize(attribute.numbers) < max_attribute_numbers)
        attribute.numbers.push_back(*number);
    }
  }
  return attributes;
}

void add_codec(Codecs& codecs, const Extension& given) {
  using enum Codec::Kind;
  constexpr std::pair<std::string_view, Codec::Kind> known[] = {
      {"blosc", blosc}, {"crc32c", crc32c},   {"fletcher32", fletcher32},
      {"gzip", gzip},   {"shuffle", shuffle}, {"zlib", zlib},
      {"zstd", zstd}};
  constexpr std::string_view prefix = "numcodecs.";
  const std::string name = given.name.substr(given.name.starts_with(prefix) ? prefix.size() : 0);
  const auto* found =
      std::ranges::find_if(known, [&](const auto& each) { return each.first == name; });
  if (found == std::end(known))
    fail(Status::unsupported, "it needs the codec ", excerpt(given.name), ", which we lack");
  if (std::ssize(codecs) == max_codecs)
    fail(Status::unsupported, "it has more than ", max_codecs, " codecs");
  Codec& codec = codecs.emplace_back(Codec{found->second});
  if (codec.kind != shuffle) return;
  const Json& size = given.configuration["elementsize"];
  if (!size.is_null() && !size.count()) refuse_field("elementsize", size, "a size");
  codec.item_bytes = std::max<int64_t>(size.count().value_or(4), 1);
}

void transpose(ChunkGrid& grid, const Json& configuration) {
  const Dims order = extents_in(configuration, "order");
  if (!std::ranges::is_permutation(order, grid.axis_order))
    fail(Status::format_error, "its transpose has order ", order, " for shape ", grid.shape);
  grid.axis_order = grid.axis_order.pick(order);
}

void take_codecs(ArrayMetadata& array, const Json& list);

/// The chunks so far turn out to be shards.
void take_sharding(ArrayMetadata& array, const Json& configuration) {
  if (array.sharding) fail(Status::unsupported, "it has shards within shards");
  ChunkGrid& grid = array.grid;
  const Dims transposed = extents_in(configuration, "chunk_shape");
  Sharding sharding{grid.chunk_shape, grid.axis_order};
  int64_t chunks = 1;
  for (int64_t place = 0; place < grid.shape.size(); ++place) {
    const int64_t axis = grid.axis_order[place];
    if (transposed.size() != grid.shape.size() || transposed[place] == 0 ||
        grid.chunk_shape[axis] % transposed[place] != 0)
      fail(Status::format_error, "its chunks of shape ", transposed, " do not divide its shards");
    grid.chunk_shape[axis] = transposed[place];
    chunks = saturating_product(chunks, sharding.counts[axis] /= transposed[place]);
  }
  if (chunks < 1 || chunks > Sharding::max_chunks)
    fail(Status::unsupported, "a shard has ", chunks, " chunks, and not 1 to ",
         Sharding::max_chunks);
  array.sharding = sharding;

  ArrayMetadata index{.grid = {DType::uint64, {}, {}, {}}, .sharding = sharding};
  take_codecs(index, configuration["index_codecs"]);
  if (index.codecs.size() > 1 || std::ranges::count(index.codecs, Codec::Kind::crc32c,
                                                    &Codec::kind) != std::ssize(index.codecs))
    fail(Status::unsupported, "the index of its shards has other codecs than bytes and crc32c");
  array.sharding->index_codecs = index.codecs;
  array.sharding->is_index_big_endian = index.big_endian;
  array.sharding->is_index_first = is_second(configuration, "index_location", "end", "start");
  take_codecs(array, configuration["codecs"]);
}

/// Any that rearrange elements, then one that makes bytes of them, and then any on bytes.
void take_codecs(ArrayMetadata& array, const Json& list) {
  if (list.kind != Json::Kind::list) refuse_field("codecs", list, "a list");
  std::string made_bytes;
  for (const Json& each : list.items) {
    const Extension codec(each, "codec");
    if (made_bytes.empty() && codec.name == "transpose") {
      transpose(array.grid, codec.configuration);
    } else if (made_bytes.empty() && codec.name == "bytes") {
      array.big_endian = is_second(codec.configuration, "endian", "little", "big");
      made_bytes = codec.name;
    } else if (made_bytes.empty() && codec.name == "sharding_indexed") {
      take_sharding(array, codec.configuration);
      made_bytes = codec.name;
    } else {
      add_codec(array.codecs, codec);
      if (made_bytes != "bytes")
        fail(Status::unsupported, "its codec ", excerpt(codec.name),
             " does not follow the codec 'bytes'");
    }
  }
  if (made_bytes.empty()) refuse_field("codecs", list, "a list with 'bytes' or 'sharding_indexed'");
}

/// The format asks a reader to refuse what it does not know, unless that says otherwise.
void check_known_fields(const Json& metadata) {
  constexpr std::array<std::string_view, 10> known{
      "attributes",      "chunk_grid", "chunk_key_encoding", "codecs", "data_type",
      "dimension_names", "fill_value", "node_type",          "shape",  "zarr_format"};
  for (const Json& each : metadata.items) {
    const std::optional<Scalar>& must = each["must_understand"].number;
    const bool is_empty = each.items.empty() && each.text.empty() && !each.number;
    if (std::ranges::count(known, each.key) == 0 && !is_empty && (!must || must->real() != 0))
      fail(Status::unsupported, "it needs ", excerpt(each.key), ", which we lack");
  }
}

}  // namespace

Dims Sharding::shard_of(Dims position) const {
  for (int64_t axis = 0; axis < position.size(); ++axis) position[axis] /= counts[axis];
  return position;
}

int64_t Sharding::entry_of(Dims position) const {
  for (int64_t axis = 0; axis < position.size(); ++axis) position[axis] %= counts[axis];
  return raveled(position.pick(axis_order), counts.pick(axis_order));
}

std::string ArrayMetadata::key_of(const Dims& position) const {
  std::string key = has_key_prefix ? "c" : "";
  for (const int64_t index : position)
    key += (key.empty() ? "" : std::string(1, separator)) + to_text(index);
  return key.empty() ? "0" : key;
}

ArrayMetadata parse_version_2(const Json& zarray, const Json& zattrs) {
  if (zarray["zarr_format"].count() != 2) refuse_field("zarr_format", zarray["zarr_format"], "2");
  const Json& descr = zarray["dtype"];
  if (descr.kind != Json::Kind::string) refuse_dtype("structured");
  StoredArray stored;
  parse_descr(descr.text, stored);
  const Dims shape = extents_in(zarray, "shape");
  const Order order = is_second(zarray, "order", "C", "F") ? Order::column_major : Order::row_major;
  ArrayMetadata array{
      .grid = {stored.dtype, shape, extents_in(zarray, "chunks"), axis_order(shape.size(), order)},
      .big_endian = stored.big_endian,
      .fill = fill_in(zarray, stored.dtype),
      .has_key_prefix = false,
      .separator = is_second(zarray, "dimension_separator", ".", "/") ? '/' : '.',
      .attributes = attributes_in(zattrs)};
  array.grid.check();
  for (const Json& filter : zarray["filters"].items) add_codec(array.codecs, {filter, "filter"});
  if (const Json& compressor = zarray["compressor"]; !compressor.is_null())
    add_codec(array.codecs, {compressor, "compressor"});
  // There xarray keeps NetCDF's _FillValue, and it marks its arrays so.
  if (!zattrs["_ARRAY_DIMENSIONS"].is_null() && !zarray["fill_value"].is_null())
    array.attributes.try_emplace("_FillValue",
                                 Attribute{{Scalar::of_bits(array.fill, stored.dtype)}});
  return array;
}

ArrayMetadata parse_version_3(const Json& zarr_json) {
  if (zarr_json["zarr_format"].count() != 3)
    refuse_field("zarr_format", zarr_json["zarr_format"], "3");
  const std::string type = Extension(zarr_json["data_type"], "data_type").name;
  const auto* dtype =
      std::ranges::find_if(all_dtypes, [&](DType each) { return to_text(each) == type; });
  if (dtype == std::end(all_dtypes)) refuse_dtype(excerpt(type));
  check_known_fields(zarr_json);
  const Extension chunks(zarr_json["chunk_grid"], "chunk_grid");
  const Extension keys(zarr_json["chunk_key_encoding"], "chunk_key_encoding");
  if (chunks.name != "regular")
    fail(Status::unsupported, "its chunk grid is ", excerpt(chunks.name), ", and not regular");
  if (keys.name != "default" && keys.name != "v2")
    fail(Status::unsupported, "it needs the key encoding ", excerpt(keys.name), ", which we lack");
  const bool is_default = keys.name == "default";
  const Dims shape = extents_in(zarr_json, "shape");
  ArrayMetadata array{
      .grid = {*dtype, shape, extents_in(chunks.configuration, "chunk_shape"),
               axis_order(shape.size(), Order::row_major)},
      .fill = fill_in(zarr_json, *dtype),
      .has_key_prefix = is_default,
      .separator = is_second(keys.configuration, "separator", is_default ? "/" : ".",
                             is_default ? "." : "/") == is_default
                       ? '.'
                       : '/',
      .attributes = attributes_in(zarr_json["attributes"])};
  if (array.grid.chunk_shape.size() == shape.size()) take_codecs(array, zarr_json["codecs"]);
  array.grid.check();
  return array;
}

}  // namespace lx::io::zarr
