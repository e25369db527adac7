// A thread's place in a plan, and what the threads of one crew do together.
#pragma once

#include "cuda/line.cuh"
#include "cuda/plan.h"

namespace lx::cuda {

class Seat {
 public:
  __device__ Seat(const Plan& plan, int64_t item) : plan_(plan) {
    const int thread = thread_index();
    slot = plan.across ? thread / plan.tasks_per_item : thread % plan.crew;
    const int64_t task = item * plan.tasks_per_item +
                         (plan.across ? thread % plan.tasks_per_item : thread / plan.crew);
    if (task >= plan.lines * plan.pieces) return;  // an idle thread still joins the barriers
    if (plan.pieces == 1) {
      line = task;
    } else if (plan.across) {
      piece = task / plan.lines;
      line = task - piece * plan.lines;
    } else {
      line = task / plan.pieces;
      piece = task - line * plan.pieces;
    }
    first = piece * plan.piece_length;
    end = first + std::min(plan.piece_length, plan.length - first);
  }

  /// One thread of each crew that has a task.
  __device__ bool leads() const { return slot == 0 && end > first; }

  /// Calls `visit(first position, count)` for this thread's runs of N in its piece.
  template <int N, class Visitor>
  __device__ void for_each_run(const Visitor& visit) const {
    for (int64_t at = first + int64_t{slot} * N; at < end; at += int64_t{plan_.crew} * N)
      visit(at, run_at<N>(at));
  }

  /// The same, but every thread of the block makes the same number of calls, with a count of 0
  /// when it has nothing, so that the visitor may use `scan`.
  template <int N, class Visitor>
  __device__ void for_each_step(const Visitor& visit) const {
    for (int64_t done = 0; done < plan_.piece_length; done += int64_t{plan_.crew} * N) {
      const int64_t at = first + done + int64_t{slot} * N;
      visit(at, run_at<N>(at));
    }
  }

  template <class T>
  struct Scanned {
    T before;  // of the crew's earlier slots
    T total;
  };

  /// Returns the crew's total. What comes before this slot is given in parts, by calls of
  /// `visit(base)`, the nearest first. Joined to `value` in that order, each on the left, the last
  /// slot's parts give exactly the total, and any other's give exactly what the next slot's do with
  /// nothing: floats are rounded alike on both sides of each seam.
  ///
  /// Every thread of the block must call this. Shuffles scan each warp's share of a crew by
  /// Sklansky's tree, and the shares meet in shared memory.
  template <class T, class Join, class Visitor>
  __device__ T scan_by_levels(T value, T nothing, const Join& join, const Visitor& visit) const {
    if (plan_.crew == 1) return value;
    const int thread = thread_index();
    const int spacing = plan_.across ? plan_.tasks_per_item : 1;
    const int spread = plan_.crew * spacing;
    const int width = spread < warp_threads ? spread : warp_threads;
    const int place = thread % spacing;

    for (int half = spacing; half < width; half *= 2) {
      const T base = shuffle(value, (thread & -half) - spacing + place);
      if ((thread & half) != 0) {
        value = join(base, value);
        visit(base);
      }
    }
    const int share = spacing < width ? width : spacing;
    const int last_in_share = share - spacing + place;
    const int crew_start = thread - thread % spread;
    if (spread == width) return shuffle(value, crew_start + last_in_share);

    __shared__ Words<T> totals[block_threads];
    totals[thread] = Words<T>::of(value);
    __syncthreads();
    T total = nothing;
    for (int start = crew_start; start < crew_start + spread; start += share) {
      if (start <= thread && thread < start + share) visit(total);
      total = join(total, totals[start + last_in_share].value());
    }
    __syncthreads();
    return total;
  }

  /// The same, with the parts joined.
  template <class T, class Join>
  __device__ Scanned<T> scan(T value, T nothing, const Join& join) const {
    T before = nothing;
    const T total =
        scan_by_levels(value, nothing, join, [&](T base) { before = join(base, before); });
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
