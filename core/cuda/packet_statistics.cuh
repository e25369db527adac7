// The statistics whose `combine` has a float64 division or exponential, with one for each packet in
// place of one for each element.
#pragma once

#include "cuda/fold.cuh"
#include "math/statistic_folds.h"

namespace lx::cuda {

/// Bit i tells whether element i is not missing.
template <class T, class Element, int N>
__device__ unsigned presence_of(const folds::VarianceOf<T>& fold,
                                const Packet<Element, N>& elements) {
  unsigned present = 0;
#pragma unroll
  for (int i = 0; i < N; ++i)
    present |= unsigned{!fold.skips || !folds::is_marker<T>(elements[i], fold.marker)} << i;
  return present;
}

/// By two passes over those that are present, whose distances must be safe to square.
template <class T, class Element, int N>
__device__ auto moments_of(const Packet<Element, N>& elements, unsigned present) {
  static_assert(N <= quad_items);
  int count = 0;
  T origin = 0;
#pragma unroll
  for (int i = N - 1; i >= 0; --i) {
    if ((present >> i & 1) == 0) continue;
    ++count;
    origin = elements[i];
  }
  const auto distance = [&](int i) { return folds::difference(T{elements[i]}, origin); };
  double sum = 0;
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if ((present >> i & 1) != 0) sum += distance(i);
  }
  const double offset = sum * (count == 4 ? 0.25 : count == 3 ? 1.0 / 3 : 0.5);  // 0 for a lone one
  double squares = 0;
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if ((present >> i & 1) != 0) squares += (distance(i) - offset) * (distance(i) - offset);
  }
  return typename folds::VarianceOf<T>::State{static_cast<double>(count), origin, offset, squares};
}

template <class T>
struct PacketVariance : folds::VarianceOf<T> {
  static constexpr bool absorbs_packets = true;

  template <class State, class Elements>
  __device__ State absorb(State state, const Elements& elements, int /*place*/) const {
    return this->combine(state, moments_of<T>(elements, presence_of(*this, elements)));
  }
};

struct PacketWideVariance : folds::WideVariance {
  static constexpr bool absorbs_packets = true;

  template <int N>
  __device__ State absorb(State state, const Packet<double, N>& elements, int /*place*/) const {
    const unsigned present = presence_of(plain, elements);
    double peak = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if ((present >> i & 1) != 0) peak = std::fmax(peak, std::abs(elements[i]));
    }
    const double scale = peak == 0 ? 1 : scale_for(peak);
    const State part = moments_of<double>(
        Packet<double, N>::made([&](int i) { return elements[i] * scale; }), present);
    return combine(state, scale == 1 ? part : unscaled(part, scale));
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
