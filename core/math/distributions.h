// How random bits become values, on any back end. docs/random.md gives the same formulas.
#pragma once

#include <cmath>
#include <limits>
#include <numbers>

#include "array/element.h"
#include "array/integers.h"
#include "math/generator.h"
#include "math/philox.h"

namespace lx {

template <class T>
inline constexpr auto uniform_draw =
    sizeof(T) == 4 ? philox::Draw::uniform32 : philox::Draw::uniform64;
template <class T>
inline constexpr auto normal_draw =
    sizeof(T) == 4 ? philox::Draw::normal32 : philox::Draw::normal64;

/// In [0, 1), and exact.
template <std::floating_point T>
constexpr T unit_value(Bits<T> word) {
  constexpr int digits = std::numeric_limits<T>::digits;
  constexpr T unit = 1 / static_cast<T>(uint64_t{1} << digits);
  const auto steps = static_cast<std::make_signed_t<Bits<T>>>(word >> (8 * sizeof(T) - digits));
  return static_cast<T>(steps) * unit;
}

template <std::floating_point T>
constexpr T uniform_value(const Uniform& uniform, Bits<T> word) {
  const auto value = static_cast<T>(uniform.low + double{unit_value<T>(word)} * uniform.width);
  const auto least = static_cast<T>(uniform.least);
  const auto greatest = static_cast<T>(uniform.greatest);
  const T raised = value < least ? least : value;
  return raised > greatest ? greatest : raised;
}

/// What the Box-Muller transform makes a pair of normal values from.
template <class T>
struct Polar {
  T uniform;
  T angle;
};

constexpr Polar<float> polar_of(uint32_t low, uint32_t high) {
  const auto exact = [](uint32_t bits) { return static_cast<float>(static_cast<int32_t>(bits)); };
  return {exact(high >> 8) * 0x1p-24F + (exact((high & 0xff) << 8 | low >> 24) + 0.5F) * 0x1p-40F,
          static_cast<float>(double{exact(low & 0xffffff) * 0x1p-23F - 1} * std::numbers::pi)};
}

/// The middle of one of 2^52 equal parts of (0, 1).
constexpr double fraction_of(uint64_t word) {
  return std::bit_cast<double>(word >> 12 | std::bit_cast<uint64_t>(1.0)) - 1 + 0x1p-53;
}

constexpr Polar<double> polar_of(uint64_t low, uint64_t high) {
  return {fraction_of(low), (2 * (fraction_of(high) - 0x1p-53) - 1) * std::numbers::pi};
}

/// Lemire's multiply-and-reject method. `word` is the first attempt's, at `position` of the stream.
constexpr uint64_t random_integer(const RandomIntegers& integers, uint64_t position,
                                  uint64_t word) {
  const uint64_t choices = integers.choices;
  if (choices == 0) return integers.low + word;
  // The first comparison nearly always spares the division.
  for (uint32_t attempt = 1; word * choices < choices && word * choices < -choices % choices;
       ++attempt) {
    const auto block =
        philox::block(integers.stream.seed, position / 2, philox::Draw::integers, attempt);
    word = position % 2 == 0 ? block[0] : block[1];
  }
  return integers.low + static_cast<uint64_t>(uint128{word} * choices >> 64);
}

/// What one attempt at a gamma value draws: a normal value in polar form, and the number that
/// decides whether it is kept.
struct GammaAttempt {
  double uniform;
  double angle;
  double verdict;

  static constexpr GammaAttempt of(uint64_t low, uint64_t high) {
    const auto coarse_fraction = [](uint64_t bits) { return fraction_of(bits << 32 | 1U << 31); };
    return {fraction_of(low), coarse_fraction(high) * std::numbers::pi,
            coarse_fraction(high >> 32)};
  }
};

/// In place of a cube that is not positive, this gives one so small that it is never kept.
constexpr double gamma_cube(const Gamma& gamma, double normal) {
  constexpr double least = std::numeric_limits<double>::min();
  const double root = 1 + gamma.c * normal;
  const double cube = root * root * root;
  return cube < least ? least : cube;
}

constexpr bool gamma_keeps(const Gamma& gamma, double normal, double cube, double log_cube,
                           double log_verdict) {
  return log_verdict < 0.5 * normal * normal + gamma.d * (1 - cube + log_cube);
}

/// The first cube that is kept at a position of the stream, from an attempt on. Marsaglia and
/// Tsang, "A simple method for generating gamma variables" (2000).
template <std::same_as<double> T = double>
constexpr T kept_gamma_cube(const Gamma& gamma, uint64_t position, uint32_t attempt) {
  for (;; ++attempt) {
    const auto block = philox::block(gamma.stream.seed, position, philox::Draw::gamma, attempt);
    const auto [uniform, angle, verdict] = GammaAttempt::of(block[0], block[1]);
    const T normal = std::sqrt(T{-2} * std::log(uniform)) * std::cos(angle);
    const T cube = gamma_cube(gamma, normal);
    if (gamma_keeps(gamma, normal, cube, std::log(cube), std::log(verdict))) return cube;
  }
}

/// Arranged around `count - rate`, since the terms of the plain formula cancel at high rates.
template <std::floating_point T>
constexpr T poisson_log_probability(T rate, T count) {
  constexpr int stirling_from = 16;
  if (count < stirling_from) {
    T factorial = 1;
    for (int factor = 2; factor <= count; ++factor) factorial *= factor;
    return count * std::log(rate) - rate - std::log(factorial);
  }
  const T excess = count - rate;
  const T t = 1 / (count * count);
  const T series = (1.0 / 12 - t * (1.0 / 360 - t * (1.0 / 1260 - t / 1680))) / count;
  return excess - count * std::log1p(excess / rate) - 0.5 * std::log(2 * std::numbers::pi * count) -
         series;
}

/// Hörmann, "The transformed rejection method for generating Poisson random variables" (1993).
/// `block` is the first attempt's, at `position` of the stream.
template <std::same_as<double> T = double>
constexpr T poisson_count(const PoissonByRejection& poisson, uint64_t position,
                          std::array<uint64_t, 2> block) {
  const auto& [stream, rate, a, b, inverse_alpha, sure_below] = poisson;
  // The whole part is added last, so that a high rate does not round the rest.
  const T whole = std::floor(rate);
  for (uint32_t attempt = 1;; ++attempt) {
    const T u = fraction_of(block[0]) - 0.5;
    const T v = fraction_of(block[1]);
    const T margin = 0.5 - std::abs(u);
    const T count = whole + std::floor((2 * a / margin + b) * u + (rate - whole + 0.43));
    if (margin >= 0.07 && v <= sure_below) return count;
    if (count >= 0 && (margin >= 0.013 || v <= margin) &&
        std::log(v * inverse_alpha / (a / (margin * margin) + b)) <=
            poisson_log_probability(rate, count)) {
      return count;
    }
    block = philox::block(stream.seed, position, philox::Draw::poisson_rejection, attempt);
  }
}

}  // namespace lx
