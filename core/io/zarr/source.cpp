#include "io/zarr/source.h"

#include <array>
#include <atomic>

#include "io/byte_order.h"
#include "math/box.h"
#include "runtime/partition.h"
#include "runtime/progress.h"
#include "runtime/watched_file.h"

namespace lx::io::zarr {
namespace {

class ZarrSource final : public ChunkSource {
 public:
  ZarrSource(std::shared_ptr<const Store> store, const std::string& key, const char* metadata_name,
             ArrayMetadata metadata)
      : ChunkSource(metadata.grid, member_in_file(key, store->path())),
        store_(std::move(store)),
        key_(key),
        metadata_key_(joined(key, metadata_name)),
        metadata_(std::move(metadata)) {}

  void decode(const Dims& position, std::span<std::byte> to) const override {
    const std::optional<Sharding>& sharding = metadata_.sharding;
    const std::string key = metadata_.key_of(sharding ? sharding->shard_of(position) : position);
    const std::unique_ptr<File> file = store_->open(joined(key_, key));
    if (!file) return fill(to);
    try {
      const std::optional<Span> place =
          sharding ? find_in_shard(*sharding, *file, position) : Span{0, file->size()};
      place ? read(*file, *place, to) : fill(to);
    } catch (const Error& error) {
      store_->check_unchanged(*file);  // which would be the cause
      fail(error.status(), "key ", excerpt(key), ": ", error.what());
    }
    store_->check_unchanged(*file);
  }

  void check_unchanged() const override {
    const std::unique_ptr<File> file = store_->open(metadata_key_);
    if (!file) WatchedFile::refuse_changed(store_->path());
    store_->check_unchanged(*file);
  }

 private:
  void fill(std::span<std::byte> to) const { fill_elements(to, grid.dtype, metadata_.fill); }

  void read(const File& file, Span place, std::span<std::byte> to) const {
    check_encoded_size(metadata_.codecs, place.count, std::ssize(to));
    const CodecBuffer encoded(metadata_.codecs.empty() ? 0 : place.count);
    const std::span bytes = metadata_.codecs.empty() ? to.first(place.count) : encoded.bytes();
    for (const Span part : Partition(place.count, bytes_between_polls)) {
      file.read(place.first + part.first, bytes.subspan(part.first, part.count));
      poll();
    }
    io::decode(metadata_.codecs, bytes, to);
    if (metadata_.big_endian) swap_bytes(to, grid.dtype);
  }

  /// None if the chunk was never written.
  std::optional<Span> find_in_shard(const Sharding& sharding, const File& shard,
                                    const Dims& position) const {
    const int64_t size = shard.size();
    const int64_t entries_bytes = sharding.counts.product() * Sharding::entry_bytes;
    const int64_t index_bytes = entries_bytes + checksum_bytes * std::ssize(sharding.index_codecs);
    if (size < index_bytes) fail(Status::format_error, "it is truncated, and has no whole index");
    const int64_t start = sharding.is_index_first ? 0 : size - index_bytes;

    const uint64_t identity = shard.facts().st_ino + 1;
    std::atomic<uint64_t>& checked = checked_shards_.at(identity % checked_shards_.size());
    if (!sharding.index_codecs.empty() && checked != identity) {
      const CodecBuffer index(index_bytes);
      shard.read(start, index.bytes());
      io::decode(sharding.index_codecs, index.bytes(), index.bytes().first(entries_bytes));
      checked = identity;
    }

    std::array<uint64_t, 2> entry{};
    const std::span bytes = std::as_writable_bytes(std::span(entry));
    shard.read(start + sharding.entry_of(position) * Sharding::entry_bytes, bytes);
    if (sharding.is_index_big_endian) swap_bytes(bytes, DType::uint64);
    const auto [offset, length] = entry;
    if (offset == Sharding::absent && length == Sharding::absent) return std::nullopt;
    if (uint128{offset} + length > static_cast<uint64_t>(size))
      fail(Status::format_error, "its index points outside it");
    return Span{static_cast<int64_t>(offset), static_cast<int64_t>(length)};
  }

  std::shared_ptr<const Store> store_;
  std::string key_;
  std::string metadata_key_;
  ArrayMetadata metadata_;
  /// Some whose index has the right checksum, so that it is not read whole for each chunk.
  mutable std::array<std::atomic<uint64_t>, 251> checked_shards_ = {};
};

}  // namespace

std::shared_ptr<const ChunkSource> chunks_at(std::shared_ptr<const Store> store,
                                             const std::string& key, const char* metadata_name,
                                             ArrayMetadata metadata) {
  return std::make_shared<ZarrSource>(std::move(store), key, metadata_name, std::move(metadata));
}

}  // namespace lx::io::zarr
