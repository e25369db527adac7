// What Zarr and HDF5 do to the bytes of a chunk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "source/chunk_source.h"

namespace lx::io {

struct Codec {
  enum class Kind : uint8_t { blosc, gzip, lzf, zlib, zstd, shuffle, crc32c, fletcher32 };

  Kind kind;
  /// For a shuffle, which groups the first bytes of all elements, then the second, and so on.
  int64_t item_bytes = 1;
};

/// In the order in which a writer applies them.
using Codecs = std::vector<Codec>;

inline constexpr int64_t max_codecs = 16;
inline constexpr int64_t checksum_bytes = 4;
/// A larger chunk is worked on in parts, so that the call can be cancelled meanwhile.
inline constexpr int64_t bytes_between_polls = 8 << 20;
/// The higher ones take far longer, to save a few percent.
inline constexpr int zlib_level = 2;

/// Refuses more bytes than the codecs could have made of a chunk.
void check_encoded_size(const Codecs& codecs, int64_t encoded_bytes, int64_t chunk_bytes);

/// Refuses bytes that are damaged, or that do not fill `to` exactly.
void decode(const Codecs& codecs, std::span<const std::byte> encoded, std::span<std::byte> to);

struct Encoded {
  CodecBuffer buffer;
  std::span<const std::byte> bytes;
};

/// For zlib, zstd, shuffle and crc32c.
Encoded encode(const Codecs& codecs, CodecBuffer plain);

}  // namespace lx::io
