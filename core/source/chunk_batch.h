// The chunks of some boxes, enough to keep all cores decoding. While the batch lives, the grids
// that its thread makes find them in it without a lock.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "source/footprint.h"

namespace lx {

class ChunkBatch {
 public:
  explicit ChunkBatch(std::span<const Footprint> leaves);
  ChunkBatch(const ChunkBatch&) = delete;
  ChunkBatch& operator=(const ChunkBatch&) = delete;
  ~ChunkBatch();

  /// This thread's latest, or null.
  static const ChunkBatch* current();
  bool reads(const Chunks& chunks) const;
  /// In this batch or one around it, or else null.
  const std::byte* find(ChunkKey key) const;

  /// False if it has enough. A first box is always taken, if need be without its chunks.
  bool add(const Box& box);
  const std::vector<Box>& boxes() const { return boxes_; }
  void decode();
  /// Empties it. The memory of the chunks that its boxes had all of serves the next ones.
  void recycle();

 private:
  struct Held {
    Chunk chunk;
    bool is_used_up;
  };

  void hold(const Footprint& leaf, const Box& box);
  Chunk memory_for(ChunkKey key);

  std::span<const Footprint> leaves_;
  const ChunkBatch* outer_;
  /// For its chunks and for decoding them.
  int64_t room_;
  std::vector<Box> boxes_;
  std::map<ChunkKey, Held> held_;
  int64_t bytes_ = 0;
  std::multimap<int64_t, Chunk> recycled_;
};

}  // namespace lx
