// What the metadata of either version says of an array.
#pragma once

#include <optional>
#include <string>

#include "io/chunked/codecs.h"
#include "io/chunked/conventions.h"
#include "io/zarr/document.h"

namespace lx::io::zarr {

/// A file that holds several chunks, and an index of where each lies and how long it is.
struct Sharding {
  /// How many chunks it has along each axis, and the order of those axes in the index.
  Dims counts;
  Dims axis_order;
  Codecs index_codecs = {};
  bool is_index_big_endian = false;
  bool is_index_first = false;

  static constexpr int64_t entry_bytes = 16;
  static constexpr int64_t max_chunks = 1 << 22;
  /// Both numbers of the entry of a chunk that was never written.
  static constexpr uint64_t absent = UINT64_MAX;

  /// Of the shard that has the chunk at a position, and of the chunk in its index.
  Dims shard_of(Dims position) const;
  int64_t entry_of(Dims position) const;
};

struct ArrayMetadata {
  ChunkGrid grid;
  bool big_endian = false;
  /// The bits of the elements of a chunk that was never written.
  uint64_t fill = 0;
  Codecs codecs = {};
  std::optional<Sharding> sharding = std::nullopt;
  bool has_key_prefix = true;
  char separator = '/';
  Attributes attributes = {};

  /// Of the chunk or the shard at a position.
  std::string key_of(const Dims& position) const;
};

ArrayMetadata parse_version_2(const Json& zarray, const Json& zattrs);
ArrayMetadata parse_version_3(const Json& zarr_json);

}  // namespace lx::io::zarr
