// Values that are a function of their flat position. docs/semantics.md fixes each formula.
#pragma once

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

struct Generator : std::variant<IntegerSteps, RealSteps, Uniform, Normal, RandomIntegers> {
  using variant::variant;
};

}  // namespace lx
