// The statistics whose `combine` has a float64 division or exponential, with one for each packet in
// place of one for each element.
#pragma once

#include "cuda/fold.cuh"
#include "math/statistic_folds.h"

namespace lx::cuda {

/// Two passes over the elements that are there, whose distances must be safe to square.
template <class T, class Element, int N>
__device__ auto moments_of(const folds::VarianceOf<T>& fold, const Packet<Element, N>& elements) {
  static_assert(N <= 4);
  bool is_present[N];
  int count = 0;
  T origin = 0;
#pragma unroll
  for (int i = N - 1; i >= 0; --i) {
    is_present[i] = !fold.skips || !folds::is_marker<T>(elements[i], fold.marker);
    count += is_present[i];
    origin = is_present[i] ? elements[i] : origin;
  }
  double distances[N];
  double sum = 0;
#pragma unroll
  for (int i = 0; i < N; ++i) {
    distances[i] = folds::difference(static_cast<T>(elements[i]), origin);
    if (is_present[i]) sum += distances[i];
  }
  const double offset = sum * (count == 4 ? 0.25 : count == 3 ? 1.0 / 3 : 0.5);  // 0 for a lone one
  double squares = 0;
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if (is_present[i]) squares += (distances[i] - offset) * (distances[i] - offset);
  }
  return typename folds::VarianceOf<T>::State{static_cast<double>(count), origin, offset, squares};
}

template <class T>
struct PacketVariance : folds::VarianceOf<T> {
  static constexpr bool absorbs_packets = true;

  template <class State, class Elements>
  __device__ State absorb(State state, const Elements& elements, int /*place*/) const {
    return this->combine(state, moments_of(*this, elements));
  }
};

struct PacketWideVariance : folds::WideVariance {
  static constexpr bool absorbs_packets = true;

  template <int N>
  __device__ State absorb(State state, Packet<double, N> elements, int /*place*/) const {
    bool are_plain = true;
#pragma unroll
    for (int i = 0; i < N; ++i) are_plain &= is_plain({1, elements[i], 0, 0});
    // One call of `combine` serves both ways, as it is long.
#pragma unroll 1
    for (int left = are_plain ? 1 : N; left > 0; --left) {
      state = combine(state, are_plain ? moments_of(plain, elements) : lift(elements[0]));
#pragma unroll
      for (int i = 1; i < N; ++i) elements.set(i - 1, elements[i]);
    }
    return state;
  }
};

/// Terms are worked out in the elements' own precision, and the total is rescaled in float64 only
/// when the peak rises.
struct PacketExponentials : folds::SumOfExponentials {
  static constexpr bool absorbs_packets = true;

  template <class T, int N>
  __device__ static State absorb(State sum, const Packet<T, N>& elements, int /*place*/) {
    auto peak = static_cast<T>(sum.peak);
#pragma unroll
    for (int i = 0; i < N; ++i) peak = elements[i] > peak ? elements[i] : peak;
    if (peak > sum.peak) sum = {peak, sum.total * weight(sum.peak, double{peak})};
#pragma unroll
    for (int i = 0; i < N; ++i)  // equal infinities have no difference
      sum.total += elements[i] == peak ? 1 : std::exp(elements[i] - peak);
    return sum;
  }
};

/// The form of a fold that a kernel should run.
template <class Fold>
Fold by_packets(const Fold& fold) {
  return fold;
}
template <class T>
PacketVariance<T> by_packets(const folds::VarianceOf<T>& fold) {
  return {fold};
}
inline PacketWideVariance by_packets(const folds::WideVariance& fold) { return {fold}; }
inline PacketExponentials by_packets(const folds::SumOfExponentials& fold) { return {fold}; }

}  // namespace lx::cuda
