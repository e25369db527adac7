#include <map>
#include <set>

#include "io/chunked/chunk_writer.h"
#include "io/json.h"
#include "io/zarr/draft.h"
#include "io/zarr/metadata.h"
#include "io/zarr/store.h"
#include "io/zarr/zarr.h"
#include "math/box.h"
#include "runtime/progress.h"
#include "runtime/settings.h"

namespace lx::io {
namespace zarr {
namespace {

Codecs written_codecs() { return {{Codec::Kind::zstd}}; }

/// None for a few chunks. Many small files are slow to write, to list and to copy.
std::optional<Sharding> sharding_for(const ChunkGrid& grid) {
  constexpr int64_t most_files = 128;
  constexpr int64_t most_to_a_shard = 1 << 14;
  Sharding sharding{grid.counts(), grid.axis_order, {{Codec::Kind::crc32c}}};
  if (sharding.counts.product() <= most_files) return std::nullopt;
  const int64_t most = std::min(128 * settings().chunk_bytes / grid.chunk_bytes(), most_to_a_shard);
  if (most < 2) return std::nullopt;
  while (sharding.counts.product() > most) halve_longest(sharding.counts);
  return sharding;
}

constexpr std::string_view group_document = R"({"zarr_format": 3, "node_type": "group"})"
                                            "\n";

std::string listed(const Dims& extents) {
  const std::string text = to_text(extents);
  return '[' + text.substr(1, text.size() - 2) + ']';
}

/// A named thing, with the fields of its configuration.
std::string extension(const std::string& name, const std::string& fields) {
  return R"({"name": ")" + name + R"(", "configuration": {)" + fields + "}}";
}

std::string codecs_text(const ArrayMetadata& array) {
  const std::string bytes = extension("bytes", R"("endian": "little")");
  std::string chunk =
      '[' + bytes + ", " + extension("zstd", R"("level": 3, "checksum": true)") + ']';
  if (!array.sharding) return chunk;
  return '[' +
         extension("sharding_indexed", R"("chunk_shape": )" + listed(array.grid.chunk_shape) +
                                           R"(, "codecs": )" + chunk + R"(, "index_codecs": [)" +
                                           bytes +
                                           R"(, {"name": "crc32c"}], "index_location": "end")") +
         ']';
}

/// xarray needs some, and takes two of one name to be equally long.
std::string dimension_names(const Dims& shape) {
  std::string names;
  for (int64_t axis = 0; axis < shape.size(); ++axis)
    names += (axis == 0 ? "" : ", ") +
             json_quoted("axis_" + to_text(axis) + "_of_" + to_text(shape[axis]));
  return '[' + names + ']';
}

std::string array_document(const ArrayMetadata& array, const std::optional<MissingCode>& missing) {
  const ChunkGrid& grid = array.grid;
  const Dims file_shape = array.sharding ? grid.start_of(array.sharding->counts) : grid.chunk_shape;
  std::string attributes = missing ? R"("missing_value": )" + to_text(missing->code) : "";
  if (missing && missing->logical) attributes += ", " + json_quoted(logical_attribute) + ": 1";
  const std::pair<const char*, std::string> fields[] = {
      {"zarr_format", "3"},
      {"node_type", json_quoted("array")},
      {"shape", listed(grid.shape)},
      {"data_type", json_quoted(to_text(grid.dtype))},
      {"chunk_grid", extension("regular", R"("chunk_shape": )" + listed(file_shape))},
      {"chunk_key_encoding", extension("default", R"("separator": "/")")},
      {"fill_value", grid.dtype == DType::boolean ? "false" : "0"},
      {"codecs", codecs_text(array)},
      {"dimension_names", dimension_names(grid.shape)},
      {"attributes", '{' + attributes + '}'}};
  std::string text;
  for (const auto& [name, value] : fields)
    text += (text.empty() ? "{\n  " : ",\n  ") + json_quoted(name) + ": " + value;
  return text + "\n}\n";
}

void write_document(Draft& draft, const std::string& key, std::string_view text) {
  draft.write(joined(key, "zarr.json"), 0, std::as_bytes(std::span(text)), true);
}

/// Takes the chunks of an array in any order, and ends each shard when it has had all its own.
class ShardWriter {
 public:
  ShardWriter(Draft& draft, const std::string& key, const ArrayMetadata& array,
              const Sharding& sharding)
      : draft_(draft),
        key_(key),
        array_(array),
        sharding_(sharding),
        shards_{array.grid.dtype, array.grid.counts(), sharding.counts, sharding.axis_order} {}

  void add(const Dims& position, std::span<const std::byte> encoded) {
    const Dims place = sharding_.shard_of(position);
    const std::string key = joined(key_, array_.key_of(place));
    Shard& shard = open_[key];
    if (!encoded.empty()) {
      shard.entries[sharding_.entry_of(position)] = {shard.bytes, std::ssize(encoded)};
      draft_.write(key, std::exchange(shard.bytes, shard.bytes + std::ssize(encoded)), encoded,
                   false);
    }
    if (++shard.chunks < shards_.extents_at(place).product()) return;
    if (shard.bytes > 0) draft_.write(key, shard.bytes, index_of(shard).bytes, true);
    open_.erase(key);
  }

 private:
  struct Shard {
    std::map<int64_t, Span> entries;
    int64_t chunks = 0;
    int64_t bytes = 0;
  };

  Encoded index_of(const Shard& shard) const {
    CodecBuffer index(sharding_.counts.product() * Sharding::entry_bytes);
    auto* numbers = reinterpret_cast<uint64_t*>(index.bytes().data());
    std::fill_n(numbers, 2 * sharding_.counts.product(), Sharding::absent);
    for (const auto& [entry, place] : shard.entries) {
      numbers[2 * entry] = place.first;
      numbers[2 * entry + 1] = place.count;
    }
    return encode(sharding_.index_codecs, std::move(index));
  }

  Draft& draft_;
  const std::string& key_;
  const ArrayMetadata& array_;
  const Sharding& sharding_;
  /// With chunks as its elements.
  ChunkGrid shards_;
  std::map<std::string, Shard> open_;
};

void write_array(Draft& draft, const std::string& key, const Array& x, const ChunkGrid& grid) {
  const ArrayMetadata array{
      .grid = grid, .codecs = written_codecs(), .sharding = sharding_for(grid)};
  write_document(draft, key, array_document(array, x.missing));
  std::optional<ShardWriter> shards;
  if (array.sharding) shards.emplace(draft, key, array, *array.sharding);
  write_chunks(x, grid, array.codecs, /*omits_zeros=*/true,
               [&](const Dims& position, std::span<const std::byte> encoded) {
                 if (shards) return shards->add(position, encoded);
                 if (!encoded.empty())
                   draft.write(joined(key, array.key_of(position)), 0, encoded, true);
               });
}

/// The root, and those that the names pass through.
std::set<std::string> groups_of(std::span<const NamedArray> arrays) {
  std::set<std::string> groups{""};
  for (const auto& [name, x] : arrays) {
    for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = name.find('/', start);
      const std::string part = name.substr(start, end - start);
      if (part.starts_with("__") || part.starts_with(".z") || part == "zarr.json")
        fail(Status::invalid_argument, "Zarr keeps the name ", excerpt(part), " for itself");
      if (end != std::string::npos) groups.insert(name.substr(0, end));
    }
  }
  return groups;
}

}  // namespace
}  // namespace zarr

void write_zarr(const SaveRequest& request) {
  const std::vector<ChunkGrid> grids = plan_chunks(request);
  const auto groups = request.are_named ? zarr::groups_of(request.arrays) : std::set<std::string>();
  zarr::Draft draft(request.path);
  check_room_for_chunks(request, zarr::written_codecs(), draft.room());
  for (const std::string& group : groups) zarr::write_document(draft, group, zarr::group_document);
  for (size_t each = 0; const auto& [name, x] : request.arrays)
    zarr::write_array(draft, request.are_named ? name : "", x, grids[each++]);
  Call::current().confirm_inputs();
  draft.commit();
}

}  // namespace lx::io
