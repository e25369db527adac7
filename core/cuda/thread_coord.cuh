// A thread's place in a plan, and what the threads of one group do together. A kernel starts so:
//
//   const ThreadCoord coord(plan, item);
//   const Line<float> line(x, coord.line);
//   coord.for_each_run<packet_items<float>>([&](int64_t first, int count) {
//     const Packet<float> elements = line.load(first, count);
//   });
#pragma once

#include "cuda/line.cuh"
#include "cuda/plan.h"

namespace lx::cuda {

struct ExchangeArea {
  uint64_t words[block_threads * 4];

  /// There is one for all types, as a kernel may scan many.
  __device__ static ExchangeArea& of_block() {
    __shared__ ExchangeArea area;
    return area;
  }
};

/// Shared memory with a T for each thread, through which scans pass their totals.
template <class T>
__device__ T* exchange_area() {
  static_assert(block_threads * sizeof(T) <= sizeof(ExchangeArea));
  return reinterpret_cast<T*>(&ExchangeArea::of_block());
}

class ThreadCoord {
 public:
  __device__ ThreadCoord(const Plan& plan, int64_t item) : plan_(plan) {
    // Both counts are powers of two.
    const int neighbours = plan.across ? plan.tasks_per_item : plan.group_size;
    const int near = thread_index() & (neighbours - 1);
    const int far = thread_index() >> (__ffs(neighbours) - 1);
    slot = plan.across ? far : near;
    const int64_t task = item * plan.tasks_per_item + (plan.across ? near : far);
    if (task >= plan.lines * plan.pieces) return;  // an idle thread still joins the barriers
    const int64_t adjacent = plan.across ? plan.lines : plan.pieces;
    const int64_t outer = quotient(task, adjacent);
    const int64_t inner = task - outer * adjacent;
    line = plan.across ? inner : outer;
    piece = plan.across ? outer : inner;
    first = piece * plan.piece_length;
    end = first + std::min(plan.piece_length, plan.length - first);
  }

  /// One thread of each thread group that has a task.
  __device__ bool leads() const { return slot == 0 && end > first; }

  __device__ int group_size() const { return plan_.group_size; }
  __device__ int piece_length() const { return static_cast<int>(end - first); }

  /// Calls `visit(first position, count)` for this thread's runs of N in its piece.
  template <int N, class Visitor>
  __device__ void for_each_run(const Visitor& visit) const {
    for (int64_t at = first + int64_t{slot} * N; at < end; at += int64_t{plan_.group_size} * N)
      visit(at, run_at<N>(at));
  }

  /// The same, but every thread of the block makes the same number of calls, with a count of 0
  /// when it has nothing, so that the visitor may use `scan`.
  template <int N, class Visitor>
  __device__ void for_each_step(const Visitor& visit) const {
    for (int64_t done = 0; done < plan_.piece_length; done += int64_t{plan_.group_size} * N) {
      const int64_t at = first + done + int64_t{slot} * N;
      visit(at, run_at<N>(at));
    }
  }

  template <class T>
  struct Scanned {
    T before;  // of the thread group's earlier slots
    T total;
  };

  /// Returns the thread group's total. What comes before this slot is given in parts, by calls of
  /// `visit(base)`, the nearest first. Joined to `value` in that order, each on the left, the last
  /// slot's parts give exactly the total, and any other's give exactly what the next slot's do with
  /// nothing: floats are rounded alike on both sides of each seam.
  ///
  /// Every thread of the block must call this. Shuffles scan each warp's share of a thread group by
  /// Sklansky's tree, and the shares meet in shared memory.
  template <class T, class Combine, class Visitor>
  __device__ T scan_by_levels(T value, T identity, const Combine& combine,
                              const Visitor& visit) const {
    if (plan_.group_size == 1) return value;
    const int thread = thread_index();
    const int spacing = plan_.across ? plan_.tasks_per_item : 1;
    const int spread = plan_.group_size * spacing;
    const int width = spread < warp_threads ? spread : warp_threads;
    const int place = thread & (spacing - 1);

    for (int half = spacing; half < width; half *= 2) {
      const T base = shuffle(value, (thread & -half) - spacing + place);
      if ((thread & half) != 0) {
        value = combine(base, value);
        visit(base);
      }
    }
    const int share = spacing < width ? width : spacing;
    const int last_in_share = share - spacing + place;
    const int group_start = thread & -spread;
    if (spread == width) return shuffle(value, group_start + last_in_share);

    Words<T>* totals = exchange_area<Words<T>>();
    totals[thread] = Words<T>::of(value);
    __syncthreads();
    T total = identity;
    for (int start = group_start; start < group_start + spread; start += share) {
      if (start <= thread && thread < start + share) visit(total);
      total = combine(total, totals[start + last_in_share].value());
    }
    __syncthreads();
    return total;
  }

  /// The same, with the parts joined.
  template <class T, class Combine>
  __device__ Scanned<T> scan(T value, T identity, const Combine& combine) const {
    T before = identity;
    const T total =
        scan_by_levels(value, identity, combine, [&](T base) { before = combine(base, before); });
    return {before, total};
  }

  template <class T>
  __device__ Scanned<T> sum(T value) const {
    return scan(value, -T{0}, [](T a, T b) { return a + b; });
  }

  int slot;
  int64_t line = 0;
  int64_t piece = 0;
  int64_t first = 0;
  int64_t end = 0;

 private:
  /// A value in the form that shuffles and shared memory take.
  template <class T>
  struct Words {
    static_assert(sizeof(T) % 4 == 0);
    unsigned words[sizeof(T) / 4];

    __device__ static Words of(T value) { return std::bit_cast<Words>(value); }
    __device__ T value() const { return std::bit_cast<T>(*this); }
  };

  /// The value of another thread in this warp.
  template <class T>
  __device__ static T shuffle(T value, int thread) {
    Words<T> moved = Words<T>::of(value);
    for (unsigned& word : moved.words) word = __shfl_sync(~0U, word, thread & (warp_threads - 1));
    return moved.value();
  }

  template <int N>
  __device__ int run_at(int64_t position) const {
    return static_cast<int>(std::clamp<int64_t>(end - position, 0, N));
  }

  const Plan& plan_;
};

/// For kernels that start with `Plan plan`.
template <class Kernel>
void launch(const Gpu& gpu, const Kernel& kernel) {
  launch(gpu, kernel.plan.items(), kernel);
}

}  // namespace lx::cuda
