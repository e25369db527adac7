// How random bits become values, on any back end. docs/semantics.md gives the same formulas.
#pragma once

#include <limits>
#include <numbers>

#include "array/element.h"
#include "array/integers.h"
#include "exec/generator.h"
#include "exec/philox.h"

namespace lx {

template <class T>
inline constexpr auto uniform_draw =
    sizeof(T) == 4 ? philox::Draw::uniform32 : philox::Draw::uniform64;
template <class T>
inline constexpr auto normal_draw =
    sizeof(T) == 4 ? philox::Draw::normal32 : philox::Draw::normal64;

template <std::floating_point T>
constexpr T uniform_value(const Uniform& uniform, Bits<T> word) {
  constexpr int digits = std::numeric_limits<T>::digits;
  constexpr double unit = 1.0 / static_cast<double>(uint64_t{1} << digits);
  const auto steps = static_cast<std::make_signed_t<Bits<T>>>(word >> (8 * sizeof(T) - digits));
  const auto value =
      static_cast<T>(uniform.low + static_cast<double>(steps) * unit * uniform.width);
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

constexpr Polar<double> polar_of(uint64_t low, uint64_t high) {
  const auto from_one_to_two = [](uint64_t bits) {
    return std::bit_cast<double>(bits >> 12 | std::bit_cast<uint64_t>(1.0));
  };
  return {from_one_to_two(low) - 1 + 0x1p-53, (2 * from_one_to_two(high) - 3) * std::numbers::pi};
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

}  // namespace lx
