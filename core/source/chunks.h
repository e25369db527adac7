// The chunks of a stored array, as its readers see them: with the axes in the order in which they
// lie, so that both the array and each chunk are row-major.
#pragma once

#include <cstdint>
#include <memory>

#include "source/chunk_source.h"

namespace lx {

/// The decoded elements of one. The cache does not let go of one that others hold.
using Chunk = std::shared_ptr<const Allocation>;

class Chunks {
 public:
  explicit Chunks(std::shared_ptr<const ChunkSource> source);
  Chunks(const Chunks&) = delete;
  Chunks& operator=(const Chunks&) = delete;
  ~Chunks();

  /// From the cache, or else decoded on this thread. Chunks are numbered in row-major order.
  Chunk get(int64_t number) const;
  void decode(int64_t number, const Allocation& to) const;

  /// Fails if the file has changed, and has the call look again at its end.
  void watch() const;
  const ChunkSource& source() const { return *source_; }

  const ChunkGrid grid;
  const Dims counts;
  const Dims chunk_strides;

 private:
  std::shared_ptr<const ChunkSource> source_;
};

[[noreturn]] void refuse_for_lack_of_memory(int64_t bytes, const std::string& purpose);

/// One of the chunks of one array.
struct ChunkKey {
  const Chunks* chunks;
  int64_t number;

  int64_t bytes() const { return chunks->grid.chunk_bytes(); }
  friend auto operator<=>(const ChunkKey&, const ChunkKey&) = default;
};

}  // namespace lx
