// A warp adds many scattered values to one sum, with the bits that adding them one at a time gives.
// Each lane fetches eight neighbours, and the sum goes from lane to lane while the next batch of
// values, and the numbers of the batch after that, are on their way.
#pragma once

#include "cuda/line.cuh"
#include "math/scatter_add.h"

namespace lx::cuda {

template <class Op, class T>
__device__ T combined(T element, T value) {
  return cast<T>(Op{}(element, value));
}

namespace detail {

/// Floats round and saturating sums clip, so both depend on the order.
template <class Op, class T>
inline constexpr bool adds_in_any_order = !Floating<T> && !std::same_as<Op, SaturatingAdd>;

template <class T>
__device__ T held_by_lane(T value, int lane) {
  const uint64_t own = to_bits(value);
  uint64_t bits = __shfl_sync(~0U, static_cast<unsigned>(own), lane);
  if constexpr (sizeof(T) == 8)
    bits |= uint64_t{__shfl_sync(~0U, static_cast<unsigned>(own >> 32), lane)} << 32;
  return from_bits<T>(bits);
}

/// A lane's share of a batch.
template <class T>
struct LaneItems {
  static constexpr int most = 8;

  /// `get(i)` for each i below `count`.
  template <class Getter>
  __device__ static LaneItems of(int count, const Getter& get) {
    LaneItems made{count, {}};
#pragma unroll
    for (int i = 0; i < most; ++i) {
      if (i < count) made.items[i] = get(i);
    }
    return made;
  }

  template <class Op>
  __device__ T added_to(T sum) const {
#pragma unroll
    for (int i = 0; i < most; ++i) {
      if (i >= count) continue;
      // Op would also settle which NaN wins, and so put three instructions in the chain for one.
      if constexpr (Floating<T>) {
        sum = cast<T>(widen(sum) + widen(items[i]));
      } else {
        sum = combined<Op>(sum, items[i]);
      }
    }
    return sum;
  }

  int count;
  T items[most];
};

}  // namespace detail

/// Adds to `sum` the elements of a line of `x` that are at `first + numbers[j]`, for each j below
/// `count`. A whole warp must call this. Its first lane gives the sum, and gets the result.
template <class Op, class T>
__device__ T warp_add(T sum, const Operand& x, int64_t line, int64_t first, const uint32_t* numbers,
                      int64_t count) {
  using Numbers = detail::LaneItems<uint32_t>;
  using Values = detail::LaneItems<T>;
  constexpr int share = Values::most;
  constexpr int64_t batch = int64_t{share} * warp_threads;
  const int lane = thread_index() % warp_threads;
  const Line<T> source(x, line);

  const auto fetch_numbers = [&](int64_t batch_start) {
    const int64_t start = batch_start + int64_t{lane} * share;
    return Numbers::of(static_cast<int>(std::clamp<int64_t>(count - start, 0, share)),
                       [&](int i) { return numbers[start + i]; });
  };
  const auto fetch_values = [&](const Numbers& at) {
    // `get` may make a call, and so waits for each load before the next.
    if (x.plain)
      return Values::of(at.count, [&](int i) { return *source.at(first + at.items[i]); });
    return Values::of(at.count, [&](int i) { return source.get(first + at.items[i]); });
  };

  T lane_sum{};
  Values values = fetch_values(fetch_numbers(0));
  Numbers next_numbers = fetch_numbers(batch);
  for (int64_t done = 0; done < count; done += batch) {
    const Values next_values = fetch_values(next_numbers);
    next_numbers = fetch_numbers(done + 2 * batch);
    if constexpr (detail::adds_in_any_order<Op, T>) {
      lane_sum = values.template added_to<Op>(lane_sum);
    } else {
      const auto filled = static_cast<int>(std::min(count - done, int64_t{batch}));
      for (int turn = 0; turn * share < filled; ++turn)
        sum = detail::held_by_lane(values.template added_to<Op>(sum), turn);
    }
    values = next_values;
  }
  if constexpr (detail::adds_in_any_order<Op, T>) {
    for (int half = warp_threads / 2; half > 0; half /= 2)
      lane_sum = combined<Op>(lane_sum, detail::held_by_lane(lane_sum, lane ^ half));
    sum = combined<Op>(sum, lane_sum);
  }
  return sum;
}

}  // namespace lx::cuda
