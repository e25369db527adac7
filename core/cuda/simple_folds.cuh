// The folds whose arithmetic is a few instructions for each element: sums, counts and extremes.
#pragma once

#include <limits>

#include "cuda/fold.cuh"

namespace lx::cuda {

template <class Total>
struct Sum {
  using State = Total;
  static constexpr bool absorbs_packets = std::integral<Total>;

  /// A mean is of `length` elements, whose wrapped total may be that of signed integers.
  ReduceOp op = ReduceOp::sum;
  int64_t length = 0;
  bool is_signed = false;

  __device__ static State identity() { return 0; }
  __device__ static State lift(auto element) { return static_cast<State>(element); }
  __device__ static State combine(State a, State b) { return a + b; }
  __device__ uint64_t finalize(State total) const {
    if (op != ReduceOp::mean) return to_bits(total);
    const double sum =
        is_signed ? static_cast<double>(static_cast<int64_t>(total)) : static_cast<double>(total);
    return to_bits(sum / static_cast<double>(length));
  }

  template <class T, int N>
  __device__ static State absorb(State total, const Packet<T, N>& elements, int /*place*/) {
    std::conditional_t<(sizeof(T) < 4), int32_t, State> sum = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) sum += widen(elements[i]);
    return total + lift(sum);
  }
};

struct Count {
  using State = uint64_t;
  static constexpr bool absorbs_packets = true;

  Match wanted;
  Match missing;
  bool wants_none;

  __device__ static State identity() { return 0; }
  __device__ static State combine(State a, State b) { return a + b; }
  __device__ uint64_t finalize(State count) const { return wants_none ? count == 0 : count; }

  template <class T, int N>
  __device__ State absorb(State count, const Packet<T, N>& elements, int /*place*/) const {
    unsigned found = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const auto bits = static_cast<Word<T>>(elements[i]);
      found += wanted.holds(bits) && !missing.holds(bits);
    }
    return count + found;
  }
};

template <class K, bool floats>
struct LowestKey {
  using State = Word<K>;

  KeyCodec codec;

  __device__ static State identity() { return std::numeric_limits<K>::max(); }
  __device__ State lift(auto bits) const { return codec.key<floats>(static_cast<K>(bits)); }
  __device__ static State combine(State a, State b) { return a < b ? a : b; }
  __device__ static uint64_t finalize(State key) { return key; }
};

/// The first largest element by the GPU's own comparisons, in which a NaN wins. For the smallest,
/// elements are first flipped, so that their order turns round. Only if it `may_skip` can any be
/// missing.
template <class T, bool may_skip>
class Extreme {
 public:
  struct State {
    uint64_t flipped;
    int64_t position;
  };
  static constexpr bool absorbs_packets = true;
  static constexpr bool is_positional = true;

  Extreme(ReduceOp op, Match missing) : missing_(missing), gives_position_(gives_position(op)) {
    constexpr K sign = K{1} << (std::numeric_limits<K>::digits - 1);
    constexpr K reversal = Floating<T> ? sign : static_cast<K>(~K{0});
    flip_ = preference_of(op) == Preference::largest ? 0 : reversal;
  }

  __device__ static State identity() { return {0, nowhere}; }

  __device__ State combine(State a, State b) const {
    const State earlier = a.position < b.position ? a : b;
    const State later = a.position < b.position ? b : a;
    const bool wins = beats(static_cast<K>(later.flipped), static_cast<K>(earlier.flipped));
    return wins && later.position != nowhere ? later : earlier;
  }

  template <int N>
  __device__ State absorb(State best, const Packet<T, N>& elements, int first) const {
    K leader = flipped(elements[0]);
    int place = 0;
#pragma unroll
    for (int i = 1; i < N; ++i) {
      const bool wins = beats(flipped(elements[i]), leader);
      leader = wins ? flipped(elements[i]) : leader;
      place = wins ? i : place;
    }
    const bool wins = best.position == nowhere || beats(leader, static_cast<K>(best.flipped));
    return wins ? State{leader, first + place} : best;
  }

  __device__ static State placed_after(int64_t start, State best) {
    return {best.flipped, start + best.position};
  }

  /// An element comes in the low bytes, and is narrowed as it is stored.
  __device__ uint64_t finalize(State best) const {
    if (!gives_position_) return best.flipped ^ flip_;
    return is_missing(static_cast<K>(best.flipped)) ? -1 : best.position;
  }

 private:
  using K = Bits<T>;
  static constexpr int64_t nowhere = INT64_MAX;

  __device__ K flipped(T element) const { return static_cast<K>(to_bits(element) ^ flip_); }
  __device__ bool is_missing(K x) const {
    return may_skip && missing_.holds(static_cast<K>(x ^ flip_));
  }
  __device__ bool beats(K a, K b) const {
    const auto x = widen(from_bits<T>(a));
    const auto y = widen(from_bits<T>(b));
    return !is_missing(a) && (is_missing(b) || (!(x <= y) && !functions::is_nan(y)));
  }

  Match missing_;
  K flip_;
  bool gives_position_;
};

}  // namespace lx::cuda
