#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "array/storage.h"

namespace lx {

inline constexpr int64_t cache_line_bytes = 64;

enum class Contents : uint8_t { unspecified, zeros };

/// Whether a request that would pass the budget is spilled or refused, or only counted.
enum class Budget : uint8_t { binds, counts };

/// Host memory, aligned to a cache line. It counts against the budget, or is spilled to a file.
class Allocation {
 public:
  Allocation() = default;
  explicit Allocation(int64_t bytes, Contents contents = Contents::unspecified,
                      Budget budget = Budget::binds);
  Allocation(Allocation&& other) noexcept { *this = std::move(other); }
  Allocation& operator=(Allocation&& other) noexcept {
    std::swap(base_, other.base_);
    std::swap(bytes_, other.bytes_);
    std::swap(spilled_, other.spilled_);
    return *this;
  }
  ~Allocation();

  std::byte* data() const {
    return base_ + (-reinterpret_cast<intptr_t>(base_) & (cache_line_bytes - 1));
  }

  int64_t bytes() const { return bytes_; }

  /// The file that holds it, or null.
  const std::shared_ptr<Storage>& spilled() const { return spilled_; }

 private:
  void spill_or_refuse(const std::string& reason);

  std::byte* base_ = nullptr;
  int64_t bytes_ = 0;
  std::shared_ptr<Storage> spilled_;
};

/// Counts an object on the heap, such as a handle or a step of the tape, against the budget. It is
/// never refused, since the call that makes it may already have written its result.
class HeapCharge {
 public:
  explicit HeapCharge(int64_t object_bytes);
  HeapCharge(HeapCharge&& other) noexcept : bytes_(std::exchange(other.bytes_, 0)) {}
  HeapCharge& operator=(HeapCharge&&) = delete;
  ~HeapCharge();

 private:
  int64_t bytes_;
};

/// Gives back what memory it can without changing a value. It runs as the live bytes grow, and
/// before a block is refused. source/storing.cpp defines it.
void reclaim_memory();

/// Lets go of what is kept only to save time, until the budget has this much to spare.
/// source/chunk_cache.cpp defines it.
void drop_caches(int64_t wanted);

/// Refuses a call before it starts, if such objects have taken the live bytes past the budget.
void check_budget();

int64_t live_bytes();
int64_t memory_limit();
void set_memory_limit(int64_t bytes);
/// What the budget has left, which may be less than nothing.
inline int64_t spare_bytes() { return memory_limit() - live_bytes(); }

}  // namespace lx
