// Working memory, taken in one allocation before anything is written.
//
//   const Scratch totals(team.size(), [&](Arena& arena) { return arena.take<double>(lanes); });
//   team.run(tasks, [&](int64_t task, int64_t worker) { add_up(task, totals[worker]); });
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>

#include "array/integers.h"
#include "runtime/memory.h"

namespace lx {

/// Cuts typed pieces from a block, each on cache lines of its own. With no block it only measures.
class Arena {
 public:
  explicit Arena(std::byte* block = nullptr) : block_(block) {}

  template <class T>
  T* take(int64_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    const int64_t start = used_;
    const int64_t bytes = saturating_product(count, bytes_of<T>);
    if (bytes > INT64_MAX / 2 - used_) {
      fail(Status::out_of_memory, "needs scratch memory for ", count, " items");
    }
    used_ += round_up(bytes, cache_line_bytes);
    return block_ ? reinterpret_cast<T*>(block_ + start) : nullptr;
  }

  /// A place for an object that others point to.
  template <class T>
  T* make(const T& object) {
    T* place = take<T>(1);
    return place ? new (place) T(object) : nullptr;
  }

  /// The same for `count` objects, each from `make_one(index)`.
  template <class Make>
  auto make_each(int64_t count, const Make& make_one) {
    using T = decltype(make_one(count));
    T* places = take<T>(count);
    for (int64_t i = 0; i < count; ++i) {
      const T object = make_one(i);
      if (places) new (places + i) T(object);
    }
    return std::span(places, places ? count : 0);
  }

  /// For a buffer that only saves time, and so is left out of `tile_scratch_bytes`.
  std::byte* take_extra(int64_t bytes) {
    extra_ += round_up(bytes, cache_line_bytes);
    return take<std::byte>(bytes);
  }

  int64_t used() const { return used_; }
  int64_t needed() const { return used_ - extra_; }

 private:
  std::byte* block_;
  int64_t used_ = 0;
  int64_t extra_ = 0;
};

/// This much for each worker is never refused. A call of several steps can then not run out of
/// memory once it has begun to write, and elements can be read when the budget is spent.
inline constexpr int64_t tile_scratch_bytes = 1 << 20;

/// Working memory: `copies` objects, usually one per worker, with the pieces that they point to.
///
/// `plan(Arena&)` makes one object. The same function runs once to measure and then to allocate, so
/// the size cannot disagree with the use. It must not touch the pieces.
template <class T>
class Scratch {
 public:
  template <class Plan>
  Scratch(int64_t copies, const Plan& plan) : count_(copies) {
    Arena objects;
    Arena pieces;
    objects.take<T>(copies);
    plan(pieces);
    objects.take<std::byte>(saturating_product(pieces.used(), copies));
    const Budget budget = pieces.needed() <= tile_scratch_bytes ? Budget::counts : Budget::binds;
    if (objects.used() > std::ssize(small_))
      large_ = Allocation(objects.used(), Contents::unspecified, budget);

    Arena arena(objects.used() > std::ssize(small_) ? large_.data() : small_);
    objects_ = arena.take<T>(copies);
    for (int64_t copy = 0; copy < copies; ++copy) new (objects_ + copy) T(plan(arena));
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  T& operator[](int64_t copy) const { return objects_[copy]; }
  std::span<T> all() const { return {objects_, objects_ + count_}; }

 private:
  alignas(cache_line_bytes) std::byte small_[2048];  // a small call allocates nothing
  Allocation large_;
  T* objects_;
  int64_t count_;
};

template <class Plan>
Scratch(int64_t, const Plan&) -> Scratch<std::invoke_result_t<Plan, Arena&>>;

/// Scratch that is one run of items.
template <class T>
class Buffer {
 public:
  explicit Buffer(int64_t count)
      : scratch_(1, [count](Arena& arena) { return arena.take<T>(count); }) {}

  T* data() const { return scratch_[0]; }
  T& operator[](int64_t i) const { return data()[i]; }

 private:
  Scratch<T*> scratch_;
};

}  // namespace lx
