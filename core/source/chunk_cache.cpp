#include "source/chunk_cache.h"

#include <algorithm>
#include <list>
#include <map>

#include "runtime/settings.h"
#include "runtime/shared.h"

namespace lx {
namespace {

/// What a chunk takes here besides its elements.
constexpr int64_t entry_overhead = 256;

struct Entry {
  ChunkKey key;
  int64_t bytes;
  /// Null once it has been evicted, and is only remembered.
  Chunk chunk;
  bool is_used_up;

  bool is_in_use() const { return chunk.use_count() > 1; }
};

/// Chunks whose memory is freed when this ends, which must be after the cache's lock has.
using Evicted = std::list<Chunk>;

class Cache {
 public:
  Chunk find(ChunkKey key) {
    const auto found = places_.find(key);
    if (found == places_.end()) return nullptr;
    const Place entry = found->second;
    if (entry->chunk) {
      held_.splice(held_.end(), held_, entry);
      return entry->chunk;
    }
    growth_ += entry->bytes;
    erase(entry);
    return nullptr;
  }

  void keep(ChunkKey key, Chunk& chunk, bool is_used_up, Evicted& evicted) {
    if (places_.contains(key)) return;
    std::list<Entry> added{{key, key.bytes() + entry_overhead, chunk, is_used_up}};
    places_.emplace(key, added.begin());
    held_bytes_ += added.front().bytes;
    held_.splice(held_.end(), added);
    constexpr int64_t least_chunks = 32;
    const int64_t most = (spare_bytes() + held_bytes_) / 2;
    shrink_to(std::min(least_chunks * settings().chunk_bytes + growth_, most), evicted);
    // One that left longer ago could not have been kept.
    constexpr size_t most_remembered = 1 << 16;
    while (!gone_.empty() && (gone_bytes_ > most || gone_.size() > most_remembered))
      erase(gone_.begin());
  }

  /// Those from `first` to `last`.
  void forget(ChunkKey first, ChunkKey last, std::list<Entry>& forgotten) {
    for (auto next = places_.lower_bound(first); next != places_.end() && next->first <= last;) {
      const Place entry = next->second;
      next = places_.erase(next);
      (entry->chunk ? held_bytes_ : gone_bytes_) -= entry->bytes;
      forgotten.splice(forgotten.end(), entry->chunk ? held_ : gone_, entry);
    }
    if (places_.empty()) growth_ = 0;
  }

  void give_up(int64_t bytes, Evicted& evicted) { shrink_to(held_bytes_ - bytes, evicted); }

  int64_t idle_bytes() const {
    int64_t bytes = 0;
    for (const Entry& entry : held_) bytes += entry.is_in_use() ? 0 : entry.bytes - entry_overhead;
    return bytes;
  }

 private:
  using Place = std::list<Entry>::iterator;

  void shrink_to(int64_t bytes, Evicted& evicted) {
    for (auto next = held_.begin(); next != held_.end() && held_bytes_ > bytes;) {
      const auto entry = next++;
      if (entry->is_in_use()) continue;
      evicted.push_back(std::move(entry->chunk));
      held_bytes_ -= entry->bytes;
      gone_bytes_ += entry->bytes;
      gone_.splice(gone_.end(), held_, entry);
      if (entry->is_used_up) erase(entry);
    }
  }

  void erase(Place gone) {
    gone_bytes_ -= gone->bytes;
    places_.erase(gone->key);
    gone_.erase(gone);
  }

  /// Each from the least recently used on.
  std::list<Entry> held_;
  std::list<Entry> gone_;
  std::map<ChunkKey, Place> places_;
  int64_t held_bytes_ = 0;
  int64_t gone_bytes_ = 0;
  int64_t growth_ = 0;
};

void forget_range(ChunkKey first, ChunkKey last) {
  std::list<Entry> forgotten;
  Shared<Cache>()->forget(first, last, forgotten);
}

}  // namespace

namespace chunk_cache {

Chunk find(ChunkKey key) { return Shared<Cache>()->find(key); }

void keep(ChunkKey key, Chunk chunk, bool is_used_up) {
  Evicted evicted;
  Shared<Cache>()->keep(key, chunk, is_used_up, evicted);
}

void forget(ChunkKey key) { forget_range(key, key); }

void forget(const Chunks& chunks) { forget_range({&chunks, 0}, {&chunks, INT64_MAX}); }

void make_room(int64_t bytes) {
  // Each round frees a little less than it counts.
  while (bytes > spare_bytes()) {
    Evicted evicted;
    Shared<Cache>()->give_up(std::min(bytes, INT64_MAX / 2) - spare_bytes(), evicted);
    if (evicted.empty()) return;
  }
}

int64_t room() { return spare_bytes() + Shared<Cache>()->idle_bytes(); }

}  // namespace chunk_cache

void drop_caches(int64_t wanted) { chunk_cache::make_room(wanted); }

}  // namespace lx
