// A random permutation as a function of the position, so that it needs no memory and no sort.
//
// A position is split into two halves, and each round adds a keyed hash of one half to the other.
// That is a bijection on a few more numbers than are wanted. An image past the end is sent through
// again until it falls inside: Black and Rogaway, "Ciphers with arbitrary finite domains" (2002).
// Rounds that used exclusive or, as is usual, could make only the even permutations.
#pragma once

#include <algorithm>

#include "array/integers.h"
#include "math/generator.h"
#include "math/philox.h"

namespace lx::feistel {

/// For a size of 1 or more.
inline Permutation permutation_of(int64_t size, const RandomStream& stream) {
  // Two positions can keep their distance by chance, so small halves need more rounds.
  constexpr int least_bits = 8;
  constexpr int ample_bits = 24;
  constexpr int ample_rounds = 8;
  const int64_t numbers = std::max<int64_t>(size, 1 << least_bits);
  const int bits = bit_width(numbers - 1);
  Permutation permutation{};
  permutation.size = size;
  permutation.low_bits = (bits + 1) / 2;
  permutation.high_values = narrow<uint32_t>(ceil_div(numbers, int64_t{1} << permutation.low_bits));
  permutation.rounds = bits < ample_bits ? Permutation::most_rounds : ample_rounds;
  for (int round = 0; round < permutation.rounds; round += 2) {
    const uint64_t word = philox::block(stream.seed, stream.offset, philox::Draw::permutation,
                                        round / 4)[round / 2 % 2];
    permutation.keys[round] = philox::low_word(word);
    permutation.keys[round + 1] = philox::high_word(word);
  }
  return permutation;
}

struct Halves {
  uint32_t low;
  uint32_t high;
};

constexpr uint32_t low_mask(const Permutation& permutation) {
  return UINT32_MAX >> (32 - permutation.low_bits);
}

constexpr Halves split(const Permutation& permutation, uint64_t position) {
  return {philox::low_word(position) & low_mask(permutation),
          philox::low_word(position >> permutation.low_bits)};
}

constexpr uint64_t joined(const Permutation& permutation, Halves halves) {
  return uint64_t{halves.high} << permutation.low_bits | halves.low;
}

/// With the multipliers of MurmurHash3. Its high bits are the good ones.
constexpr uint32_t hash(uint32_t half, uint32_t key) {
  const uint32_t product = (half + key) * 0x85EBCA6BU;
  return (product ^ product >> 15) * 0xC2B2AE35U;
}

constexpr Halves two_rounds(const Permutation& permutation, int round, Halves halves) {
  const uint32_t modulus = permutation.high_values;
  const uint32_t sum =
      halves.high +
      philox::high_word(uint64_t{hash(halves.low, permutation.keys[round])} * modulus);
  const uint32_t high = sum < modulus ? sum : sum - modulus;
  const uint32_t step = hash(high, permutation.keys[round + 1]) >> (32 - permutation.low_bits);
  return {(halves.low + step) & low_mask(permutation), high};
}

/// The next number on the cycle of `position` that is below the size.
constexpr uint64_t walk(const Permutation& permutation, uint64_t position) {
  Halves halves = split(permutation, position);
  for (;;) {
    for (int round = 0; round < permutation.rounds; round += 2)
      halves = two_rounds(permutation, round, halves);
    if (joined(permutation, halves) < permutation.size) return joined(permutation, halves);
  }
}

}  // namespace lx::feistel
