// Philox4x32-10, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011).
#pragma once

#include <array>
#include <cstdint>

namespace lx::philox {

inline constexpr int rounds = 10;
inline constexpr uint32_t multiplier0 = 0xD2511F53;
inline constexpr uint32_t multiplier1 = 0xCD9E8D57;
inline constexpr uint32_t key_step0 = 0x9E3779B9;
inline constexpr uint32_t key_step1 = 0xBB67AE85;

/// The counter's third word, which keeps draws of different kinds independent.
enum class Draw : uint32_t {
  uniform32,
  uniform64,
  normal32,
  normal64,
  integers,
  bernoulli,
  exponential,
  gamma,
  gamma_boost,
  poisson_table,
  poisson_rejection,
  permutation
};

constexpr uint32_t low_word(uint64_t value) { return static_cast<uint32_t>(value); }
constexpr uint32_t high_word(uint64_t value) { return static_cast<uint32_t>(value >> 32); }

/// One block, as two 64-bit words.
constexpr std::array<uint64_t, 2> block(uint64_t seed, uint64_t index, Draw draw,
                                        uint32_t attempt) {
  std::array words{low_word(index), high_word(index), static_cast<uint32_t>(draw), attempt};
  std::array key{low_word(seed), high_word(seed)};
  for (int round = 0; round < rounds; ++round) {
    const uint64_t first = uint64_t{multiplier0} * words[0];
    const uint64_t second = uint64_t{multiplier1} * words[2];
    words = {high_word(second) ^ words[1] ^ key[0], low_word(second),
             high_word(first) ^ words[3] ^ key[1], low_word(first)};
    key = {key[0] + key_step0, key[1] + key_step1};
  }
  return {words[0] | uint64_t{words[1]} << 32, words[2] | uint64_t{words[3]} << 32};
}

}  // namespace lx::philox
