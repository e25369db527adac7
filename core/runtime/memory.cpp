// Small blocks come from malloc. Large ones are mapped on huge-page boundaries, and a bounded
// cache keeps freed ones, because the kernel takes as long to clear a page as we take to fill it.
#include "runtime/memory.h"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <span>
#include <utility>

#include "array/integers.h"
#include "runtime/budget_exemption.h"
#include "runtime/once.h"
#include "runtime/settings.h"
#include "runtime/shared.h"
#include "runtime/spill.h"
#include "runtime/system_limits.h"

namespace lx {
namespace {

constexpr int64_t huge_page_bytes = 2 << 20;

bool is_mapped(int64_t bytes) { return bytes >= huge_page_bytes; }

/// Sizes come in steps, so that a freed block suits the next result of about its size. A step
/// wastes a 32nd at most.
int64_t mapped_length(int64_t bytes) {
  const auto octave = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(bytes)));
  const int64_t step = std::min(octave / 32, huge_page_bytes);
  return saturating_product(ceil_div(bytes, step), step);
}

/// With malloc's header and rounding.
int64_t heap_length(int64_t bytes) { return round_up(bytes + 8, 16); }

/// What the system gives for a block.
int64_t footprint(int64_t bytes) {
  return is_mapped(bytes) ? mapped_length(bytes) : heap_length(bytes + cache_line_bytes);
}

std::byte* map(size_t length) {
  void* region = mmap(nullptr, length + huge_page_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (region == MAP_FAILED) return nullptr;
  const int64_t lead = -reinterpret_cast<intptr_t>(region) & (huge_page_bytes - 1);
  std::byte* block = static_cast<std::byte*>(region) + lead;
  if (lead > 0) munmap(region, lead);
  munmap(block + length, huge_page_bytes - lead);
  madvise(block, length, MADV_HUGEPAGE);
  return block;
}

std::atomic<int64_t> live{0};
std::atomic<int64_t> live_mapped{0};
std::atomic<int64_t> cached{0};
/// The most that has been live on the heap since it was last trimmed. An estimate will do.
std::atomic<int64_t> heap_peak{0};

int64_t live_on_heap() { return live - live_mapped; }

std::atomic<int64_t> initial_limit() {
  return settings().memory_limit.value_or(system_memory() / 10 * 9);
}
std::atomic<int64_t>& limit() { return once<initial_limit>(); }

/// Freed blocks, oldest first.
class BlockCache {
 public:
  std::byte* take(size_t length) {
    for (int64_t i = count_ - 1; i >= 0; --i) {
      if (blocks_[i].size() == length) return remove(i).data();
    }
    return nullptr;
  }

  void keep(std::span<std::byte> block) {
    if (count_ == std::ssize(blocks_)) drop_oldest();
    blocks_[count_++] = block;
    cached += std::ssize(block);
  }

  void shrink_to(int64_t bytes) {
    while (count_ > 0 && cached > bytes) drop_oldest();
  }

 private:
  std::span<std::byte> remove(int64_t i) {
    std::rotate(blocks_.begin() + i, blocks_.begin() + i + 1, blocks_.begin() + count_);
    cached -= std::ssize(blocks_[--count_]);
    return blocks_[count_];
  }

  void drop_oldest() {
    const std::span<std::byte> block = remove(0);
    munmap(block.data(), block.size());
  }

  std::array<std::span<std::byte>, 16> blocks_;
  int64_t count_ = 0;
};

int64_t cache_room() {
  return std::min(settings().cache_limit.value_or(limit() / 8), limit() - live);
}

/// Gives freed memory back to the system, where it and the live bytes would pass the budget.
void release_idle_memory() {
  if (cached > std::max<int64_t>(cache_room(), 0)) Shared<BlockCache>()->shrink_to(cache_room());
  const int64_t idle = heap_peak - live_on_heap();
  if (idle < 0) {
    heap_peak.store(live_on_heap(), std::memory_order_relaxed);
  } else if (idle > std::max(limit() / 32, 2 * huge_page_bytes) && idle + cached > spare_bytes()) {
    heap_peak = live_on_heap();
    malloc_trim(0);
  }
}

/// Adds to the live bytes, or else gives the figure that left no room.
std::optional<int64_t> charge(int64_t bytes, int64_t budget) {
  int64_t before = live;
  do {
    if (bytes > budget - before) return before;
  } while (!live.compare_exchange_weak(before, before + bytes));
  return std::nullopt;
}

void refund(int64_t block_bytes) {
  if (is_mapped(block_bytes)) live_mapped -= footprint(block_bytes);
  live -= footprint(block_bytes);
}

std::string no_room(int64_t in_use, int64_t budget) {
  return to_text(in_use) + " are live and the limit (LONGAXIS_MEMORY_LIMIT) is " + to_text(budget);
}

thread_local int64_t most_overdrawn_block = -1;

/// A file is not worth making for something small, so where that would spill it may pass the
/// budget.
constexpr int64_t least_spilled_bytes = 64 << 10;
int64_t small_exemption() { return spill_directory().empty() ? 0 : 256 << 20; }

bool overdraw(int64_t bytes, int64_t budget) {
  if (bytes <= most_overdrawn_block) return !charge(footprint(bytes), INT64_MAX);
  if (bytes >= least_spilled_bytes) return false;
  const int64_t exemption = small_exemption();
  return !charge(footprint(bytes), std::min(budget, INT64_MAX - exemption) + exemption);
}

/// The fewest bytes that have been live since memory was last reclaimed. An estimate will do.
std::atomic<int64_t> least_since_reclaiming{0};

/// Looking takes longer the more is live, so it waits for growth in proportion.
void reclaim_if_due(int64_t wanted) {
  const int64_t least = std::min(live.load(), least_since_reclaiming.load());
  const int64_t growth = std::max(least / 32, settings().least_deferred_bytes / 4);
  const bool is_due = wanted > std::min(least + growth - live, spare_bytes());
  if (is_due && settings().least_deferred_bytes > 0) reclaim_memory();
  least_since_reclaiming.store(is_due ? live.load() : least, std::memory_order_relaxed);
}

std::byte* from_system(int64_t bytes, Contents contents) {
  if (is_mapped(bytes)) return map(mapped_length(bytes));
  const size_t padded = bytes + cache_line_bytes;
  return static_cast<std::byte*>(contents == Contents::zeros ? std::calloc(padded, 1)
                                                             : std::malloc(padded));
}

}  // namespace

BudgetExemption::BudgetExemption(int64_t most_bytes)
    : outer_(std::exchange(most_overdrawn_block, most_bytes)) {}
BudgetExemption::~BudgetExemption() { most_overdrawn_block = outer_; }

Allocation::Allocation(int64_t bytes, Contents contents, Budget budget) : bytes_(bytes) {
  const int64_t most = budget == Budget::binds ? limit().load() : INT64_MAX;
  if (budget == Budget::binds) {
    drop_caches(footprint(bytes));
    reclaim_if_due(footprint(bytes));
  }
  if (const auto in_use = charge(footprint(bytes), most); in_use && !overdraw(bytes, most)) {
    const bool fits_unrounded = bytes <= most - *in_use;
    spill_or_refuse((fits_unrounded ? "which take " + to_text(footprint(bytes)) + ", " : "") +
                    "but " + no_room(*in_use, most));
    return;
  }
  if (is_mapped(bytes)) live_mapped += footprint(bytes);
  if (is_mapped(bytes) && contents == Contents::unspecified) {
    base_ = Shared<BlockCache>()->take(mapped_length(bytes));
  }
  release_idle_memory();
  if (!base_) base_ = from_system(bytes, contents);
  if (!base_) {
    Shared<BlockCache>()->shrink_to(0);
    base_ = from_system(bytes, contents);
  }
  if (!base_) {
    refund(bytes);
    spill_or_refuse("which the system refused");
  }
}

void Allocation::spill_or_refuse(const std::string& reason) {
  Shared<BlockCache>()->shrink_to(0);
  std::shared_ptr<Mapping> mapping;
  try {
    mapping = spill(bytes_);
  } catch (const Error& error) {
    if (error.status() == Status::cancelled) throw;
    fail(Status::out_of_memory, "needs ", bytes_, " bytes, ", reason,
         "; spilling failed: ", error.what());
  }
  if (!mapping) fail(Status::out_of_memory, "needs ", bytes_, " bytes, ", reason);
  base_ = mapping->data();
  spilled_ = std::move(mapping);
}

// NOLINTNEXTLINE(bugprone-exception-escape): settings throw only when first read, which is past.
Allocation::~Allocation() {
  if (!base_ || spilled_) return;
  refund(bytes_);
  if (!is_mapped(bytes_)) {
    std::free(base_);
    return;
  }
  const std::span block(base_, mapped_length(bytes_));
  const int64_t room = cache_room() - std::ssize(block);
  if (room < 0) {
    munmap(block.data(), block.size());
    return;
  }
  madvise(block.data(), block.size(), MADV_FREE);  // other processes come before our cache
  const Shared<BlockCache> cache;
  cache->shrink_to(room);
  cache->keep(block);
}

HeapCharge::HeapCharge(int64_t object_bytes) : bytes_(heap_length(object_bytes)) { live += bytes_; }

HeapCharge::~HeapCharge() {
  if (bytes_ > 0) live -= bytes_;
}

void check_budget() {
  // With this much grace, a spent budget still allows views and calls that are given `out`.
  constexpr int64_t grace = 1 << 20;
  drop_caches(0);
  release_idle_memory();
  const int64_t excess = std::min(-spare_bytes(), live_on_heap());
  if (excess > grace && excess - grace > small_exemption()) {
    fail(Status::out_of_memory, "needs some bytes for a handle, but ", no_room(live, limit()),
         "; each handle and each recorded step counts");
  }
}

int64_t live_bytes() { return live; }
int64_t memory_limit() { return limit(); }

void set_memory_limit(int64_t bytes) {
  if (bytes < 0) fail(Status::invalid_argument, "bytes is ", bytes, ", but must be 0 or more");
  limit() = bytes;
  drop_caches(0);
  Shared<BlockCache>()->shrink_to(cache_room());
}

}  // namespace lx
