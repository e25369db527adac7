// The decoded chunks that the process keeps between reads, of which the least recently used goes
// first. They count against the budget, and make way for anything else that needs it.
//
// The cache is small until chunks are wanted again that it has just let go. So one pass leaves it
// small, and a loop over rows grows it to a row of chunks, up to half of what the budget has left.
#pragma once

#include <cstdint>

#include "source/chunks.h"

namespace lx::chunk_cache {

/// Null if it is not there.
Chunk find(ChunkKey key);
/// One whose every element has been read never grows the cache, so nor does a second pass.
void keep(ChunkKey key, Chunk chunk, bool is_used_up = false);
/// For a chunk that has served its purpose.
void forget(ChunkKey key);
void forget(const Chunks& chunks);

/// Lets chunks go until the budget has this much to spare, or only those are left that are in use.
void make_room(int64_t bytes);
/// What the budget would have to spare without the chunks that are not in use.
int64_t room();

}  // namespace lx::chunk_cache
