// The fold of each statistic of a window, on any back end. math/reduction.h says what a fold is.
#pragma once

#include <cstdint>
#include <limits>

#include "math/statistic_folds.h"

namespace lx::folds {

struct ModularSum {
  using State = uint64_t;

  static constexpr State identity() { return 0; }
  static constexpr State lift(uint64_t x) { return x; }
  static constexpr State combine(State a, State b) { return a + b; }
  static constexpr uint64_t finalize(State sum) { return sum; }
};

struct CountOfPresent : ModularSum {
  Match missing;

  constexpr State lift(uint64_t bits) const { return !missing.holds(bits); }
};

/// MeanOfPresent for 64-bit integers, whose total is exact.
template <class T>
struct MeanOfPresentIntegers {
  using Sum = WideSum<T>;
  struct State {
    uint64_t wrapped;
    double rounded;
    double count;
  };

  T marker;

  static constexpr State identity() { return {0, 0, 0}; }
  constexpr State lift(T x) const {
    const auto [wrapped, rounded] = Sum::lift(x == marker ? 0 : x);
    return {wrapped, rounded, x == marker ? 0.0 : 1.0};
  }
  static constexpr State combine(State a, State b) {
    return {a.wrapped + b.wrapped, a.rounded + b.rounded, a.count + b.count};
  }
  static constexpr double finalize(State line) {
    return Sum{line.count}.finalize({line.wrapped, line.rounded});
  }
};

/// The first element with the lowest key.
template <class K, bool floats>
struct FirstExtreme {
  struct State {
    K key;
    K bits;
  };

  KeyCodec codec;
  /// What the highest key gives.
  K last_resort;

  constexpr State identity() const { return {std::numeric_limits<K>::max(), last_resort}; }
  constexpr State lift(K bits) const { return {codec.key<floats>(bits), bits}; }
  static constexpr State combine(State a, State b) {
    return {b.key < a.key ? b.key : a.key, b.key < a.key ? b.bits : a.bits};
  }
  constexpr K finalize(State best) const {
    return best.key == std::numeric_limits<K>::max() ? last_resort : best.bits;
  }
};

/// How many float64 elements come before that one, or -1 if all are missing.
struct PlaceOfExtreme {
  struct State {
    uint64_t key;
    int64_t place;
    int64_t count;
  };

  KeyCodec codec;

  static constexpr State identity() { return {UINT64_MAX, 0, 0}; }
  constexpr State lift(uint64_t bits) const { return {codec.key<true>(bits), 0, 1}; }
  static constexpr State combine(State a, State b) {
    return {b.key < a.key ? b.key : a.key, b.key < a.key ? a.count + b.place : a.place,
            a.count + b.count};
  }
  static constexpr uint64_t finalize(State best) {
    return best.key == UINT64_MAX ? -1 : best.place;
  }
};

/// What a fold's elements are read as, and its results written from. The two are equally wide.
struct WindowDTypes {
  DType reads;
  DType gives;
  /// These elements are read as 0.
  Missing blanked = std::nullopt;
};

/// NaN for floats. Among integers, the missing one, or else the one that any other beats.
inline uint64_t extreme_of_nothing(ReduceOp op, DType input, Missing missing) {
  if (is_float(input)) return convert_bits(to_bits(not_a_number), DType::float64, input);
  const IntegerLimits limits = integer_limits(ranked_as(input));
  return missing.value_or(
      static_cast<uint64_t>(op == ReduceOp::max ? limits.lowest : limits.highest));
}

/// Calls `visit(fold, T{}, WindowDTypes)`, where the fold takes and gives a type as wide as T.
template <class Visitor>
void with_window_fold(const Reduction& reduction, DType input, Missing missing, int64_t window,
                      DType result, const Visitor& visit) {
  using enum ReduceOp;
  const ReduceOp op = reduction.op;
  if (op == min || op == max) {
    const DType dtype = ranked_as(input);
    const KeyCodec codec(input, preference_of(op), missing);
    return with_key_type(dtype, [&]<class K, bool floats>(KeyType<K, floats>) {
      visit(FirstExtreme<K, floats>{codec, static_cast<K>(extreme_of_nothing(op, input, missing))},
            K{}, WindowDTypes{dtype, dtype});
    });
  }
  if (op == sum && !is_float(result))
    return visit(ModularSum{}, uint64_t{}, WindowDTypes{DType::uint64, DType::uint64, missing});

  const DType wide = is_long_whole(input) ? input : DType::float64;
  const Missing marker = missing ? Missing(convert_bits(*missing, input, wide)) : std::nullopt;
  if (op == count) {
    return visit(CountOfPresent{{}, Match::equal_to(marker, wide)}, uint64_t{},
                 WindowDTypes{wide, DType::uint64});
  }
  if (gives_position(op)) {
    return visit(PlaceOfExtreme{{wide, preference_of(op), marker}}, uint64_t{},
                 WindowDTypes{wide, DType::int64});
  }
  with_wide_type(wide, [&]<class T>(T) {
    if (op == sum || (op == mean && !missing)) {
      return visit(WideSum<T>{divisor_of(op, window)}, T{},
                   WindowDTypes{wide, DType::float64, missing});
    }
    constexpr bool is_real = std::floating_point<T>;
    using Mean = std::conditional_t<is_real, MeanOfPresent, MeanOfPresentIntegers<T>>;
    using Spread = std::conditional_t<is_real, WideVariance, VarianceOf<T>>;
    const WindowDTypes dtypes{wide, DType::float64};
    if (op == mean) return visit(Mean{marker_of<T>(wide, marker)}, T{}, dtypes);
    visit(Spread{variance_fold<T>(reduction, wide, marker)}, T{}, dtypes);
  });
}

}  // namespace lx::folds
