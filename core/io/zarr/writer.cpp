#include <map>
#include <set>

#include "io/chunked/chunk_writer.h"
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

using OrderedJson = nlohmann::ordered_json;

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

OrderedJson extension(const char* name, OrderedJson configuration) {
  return {{"name", name}, {"configuration", std::move(configuration)}};
}

OrderedJson listed(const Dims& extents) { return std::vector(extents.begin(), extents.end()); }

OrderedJson array_document(const ArrayMetadata& array, const std::optional<MissingCode>& missing) {
  const ChunkGrid& grid = array.grid;
  const OrderedJson bytes = extension("bytes", {{"endian", "little"}});
  OrderedJson codecs = {bytes, extension("zstd", {{"level", 3}, {"checksum", true}})};
  Dims file_shape = grid.chunk_shape;
  if (array.sharding) {
    for (int64_t axis = 0; axis < file_shape.size(); ++axis)
      file_shape[axis] *= array.sharding->counts[axis];
    codecs = OrderedJson::array(
        {extension("sharding_indexed", {{"chunk_shape", listed(grid.chunk_shape)},
                                        {"codecs", codecs},
                                        {"index_codecs", {bytes, {{"name", "crc32c"}}}},
                                        {"index_location", "end"}})});
  }
  OrderedJson attributes = OrderedJson::object();
  if (missing)
    std::visit([&](auto code) { attributes["missing_value"] = code; }, missing->code.value());
  if (missing && missing->logical) attributes[logical_attribute] = 1;
  return {{"zarr_format", 3},
          {"node_type", "array"},
          {"shape", listed(grid.shape)},
          {"data_type", to_text(grid.dtype)},
          {"chunk_grid", extension("regular", {{"chunk_shape", listed(file_shape)}})},
          {"chunk_key_encoding", extension("default", {{"separator", "/"}})},
          {"fill_value", grid.dtype == DType::boolean ? OrderedJson(false) : OrderedJson(0)},
          {"codecs", codecs},
          {"attributes", attributes}};
}

void write_document(Draft& draft, const std::string& key, const OrderedJson& document) {
  const std::string text = document.dump(2) + '\n';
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
  for (const std::string& group : groups) {
    zarr::write_document(
        draft, group,
        {{"zarr_format", 3}, {"node_type", "group"}, {"attributes", zarr::OrderedJson::object()}});
  }
  for (size_t each = 0; const auto& [name, x] : request.arrays)
    zarr::write_array(draft, request.are_named ? name : "", x, grids[each++]);
  Call::current().confirm_inputs();
  draft.commit();
}

}  // namespace lx::io
