// Values that are a function of their flat position. docs/random.md has the random ones.
#pragma once

#include <array>
#include <cstdint>
#include <variant>

namespace lx {

/// start + position * step, modulo 2^64.
struct IntegerSteps {
  uint64_t start;
  uint64_t step;
  bool is_signed;
};

struct RealSteps {
  double start;
  double step;
};

/// The part of a seed's sequence that begins at `offset`.
struct RandomStream {
  uint64_t seed;
  uint64_t offset;
};

struct Uniform {
  RandomStream stream;
  double low;
  double width;
  /// The first and last values of the result's dtype inside the interval.
  double least;
  double greatest;
};

struct Normal {
  RandomStream stream;
  double mean;
  double deviation;
};

struct RandomIntegers {
  RandomStream stream;
  uint64_t low;
  /// 0 stands for 2^64.
  uint64_t choices;
};

struct Bernoulli {
  RandomStream stream;
  double probability;
};

/// The numbers that `Bernoulli` compares with its probability.
struct Chances {
  RandomStream stream;
};

struct Exponential {
  RandomStream stream;
  double scale;
};

/// With the constants d and c of Marsaglia and Tsang's method.
struct Gamma {
  RandomStream stream;
  double scale;
  double d;
  double c;
  /// For a concentration below 1, its reciprocal. d and c are then for a concentration 1 higher.
  double boost;
};

/// For low rates.
struct PoissonByTable {
  static constexpr int length = 64;
  RandomStream stream;
  /// The probability of a count above each. The last is 0.
  std::array<double, length> above;
};

/// With the constants of Hörmann's method PTRS.
struct PoissonByRejection {
  RandomStream stream;
  double rate;
  double a;
  double b;
  double inverse_alpha;
  double sure_below;
};

/// The images of `first` and the positions after it, under the network of feistel.h.
struct Permutation {
  static constexpr int most_rounds = 24;
  uint64_t first;
  uint64_t size;
  int low_bits;
  uint32_t high_values;
  int rounds;
  std::array<uint32_t, most_rounds> keys;
};

struct Generator
    : std::variant<IntegerSteps, RealSteps, Uniform, Normal, RandomIntegers, Bernoulli, Chances,
                   Exponential, Gamma, PoissonByTable, PoissonByRejection, Permutation> {
  using variant::variant;
};

}  // namespace lx
