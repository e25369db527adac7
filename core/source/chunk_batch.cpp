#include "source/chunk_batch.h"

#include <algorithm>

#include "runtime/settings.h"
#include "runtime/threads.h"
#include "source/chunk_cache.h"

namespace lx {
namespace {

thread_local const ChunkBatch* latest_batch = nullptr;

}  // namespace

ChunkBatch::ChunkBatch(std::span<const Footprint> leaves)
    : leaves_(leaves), outer_(latest_batch), room_(chunk_cache::room() / 4 * 3) {
  latest_batch = this;
}

ChunkBatch::~ChunkBatch() { latest_batch = outer_; }

const ChunkBatch* ChunkBatch::current() { return latest_batch; }

bool ChunkBatch::reads(const Chunks& chunks) const {
  return std::ranges::any_of(leaves_,
                             [&](const Footprint& leaf) { return &leaf.chunks() == &chunks; });
}

const std::byte* ChunkBatch::find(ChunkKey key) const {
  if (const auto found = held_.find(key); found != held_.end()) return found->second.chunk->data();
  return outer_ ? outer_->find(key) : nullptr;
}

bool ChunkBatch::add(const Box& box) {
  // Several for each thread, since the threads wait for the last chunk of a batch.
  constexpr int64_t plenty = 8;
  const int64_t count = std::max(std::ssize(held_), std::ssize(boxes_));
  if (count >= thread_limit() && (count >= plenty * thread_limit() ||
                                  bytes_ >= plenty * thread_limit() * settings().chunk_bytes))
    return false;
  int128 bytes = bytes_;
  bool has_one_chunk_each = true;
  for (const Footprint& leaf : leaves_) {
    constexpr int64_t bytes_to_hold = 256;
    has_one_chunk_each &= leaf.most_chunks_in(box) <= 1;
    bytes += int128{leaf.most_chunks_in(box)} * (leaf.chunks().grid.chunk_bytes() + bytes_to_hold);
  }
  if (!boxes_.empty() && bytes > room_ / 3) return false;
  boxes_.push_back(box);
  bytes_ = static_cast<int64_t>(std::min<int128>(bytes, INT64_MAX));
  // Left to the readers, a lone chunk would be decoded by every thread at once.
  if (bytes > (has_one_chunk_each ? chunk_cache::room() : room_)) return true;
  for (const Footprint& leaf : leaves_) hold(leaf, box);
  return true;
}

void ChunkBatch::hold(const Footprint& leaf, const Box& box) {
  const std::vector<ChunkKey> keys = leaf.chunks_in(box);
  const Chunks& chunks = leaf.chunks();
  int64_t elements = 0;
  for (const ChunkKey& key : keys)
    elements += chunks.grid.extents_at(unraveled(key.number, chunks.counts)).product();
  // The other boxes that a broadcast repeats in need the same chunks.
  const bool uses_up = leaf.elements_in(box) >= elements && !leaf.repeats();
  for (const ChunkKey& key : keys) {
    const auto [place, is_new] = held_.try_emplace(key, Held{nullptr, uses_up});
    if (is_new) place->second.chunk = chunk_cache::find(key);
    place->second.is_used_up &= uses_up;
  }
}

Chunk ChunkBatch::memory_for(ChunkKey key) {
  if (auto spare = recycled_.extract(key.bytes())) return std::move(spare.mapped());
  return std::make_shared<const Allocation>(key.bytes());
}

void ChunkBatch::decode() {
  std::vector<std::pair<ChunkKey, Chunk>> wanted;
  int64_t largest = 1;
  for (auto& [key, held] : held_) {
    if (held.chunk) continue;
    wanted.emplace_back(key, held.chunk = memory_for(key));
    largest = std::max(largest, key.bytes());
  }
  if (wanted.empty()) return;
  // Decoding takes as long as several copies, and a file as long to open as a few pages to copy.
  const Team team = Team::for_work(std::ssize(wanted), 4 * largest + settings().tile_bytes)
                        .at_most((room_ - bytes_) / (2 * largest));
  chunk_cache::make_room(team.size() * 2 * largest);
  team.run(std::ssize(wanted), [&](int64_t index, int64_t /*worker*/) {
    const auto& [key, chunk] = wanted[index];
    key.chunks->decode(key.number, *chunk);
  });
  for (const auto& [key, chunk] : wanted) chunk_cache::keep(key, chunk, held_.at(key).is_used_up);
}

void ChunkBatch::recycle() {
  recycled_.clear();
  for (auto& [key, held] : held_) {
    if (!held.is_used_up) continue;
    chunk_cache::forget(key);
    if (held.chunk.use_count() > 1) continue;
    // Another thread may have read it until it let go.
    const Chunk acquired = std::weak_ptr(held.chunk).lock();
    recycled_.emplace(key.bytes(), acquired);
  }
  held_.clear();
  boxes_.clear();
  bytes_ = 0;
}

}  // namespace lx
