// The fold of each statistic of a window, on any back end. math/reduction.h says what a fold is.
#pragma once

#include <cstdint>
#include <limits>

#include "math/group_folds.h"

namespace lx::folds {

/// Unlike PlainSum it has no divisor, which would keep a loop from vectorizing.
struct ModularSum {
  using State = uint64_t;

  static constexpr State identity() { return 0; }
  static constexpr State lift(uint64_t x) { return x; }
  static constexpr State combine(State a, State b) { return a + b; }
  static constexpr uint64_t finalize(State sum) { return sum; }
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

/// Calls `visit(fold, T{}, FoldDTypes)`, where the fold takes and gives a type as wide as T. What
/// is blanked reads as 0.
template <class Visitor>
void with_window_fold(const Reduction& reduction, DType input, Missing missing, int64_t window,
                      DType result, const Visitor& visit) {
  using enum ReduceOp;
  const ReduceOp op = reduction.op;
  if (op == min || op == max) {
    const DType dtype = ranked_as(input);
    const KeyCodec codec(input, preference_of(op), missing);
    return with_key_type(dtype, [&]<class K, bool floats>(KeyType<K, floats>) {
      visit(FirstExtreme<K, floats>{codec,
                                    static_cast<K>(extreme_of_empty_group(op, input, missing))},
            K{}, FoldDTypes{dtype, dtype});
    });
  }
  if (op == sum && !is_float(result))
    return visit(ModularSum{}, uint64_t{}, FoldDTypes{DType::uint64, DType::uint64, missing});

  const DType wide = is_long_whole(input) ? input : DType::float64;
  const Missing marker = missing ? Missing(convert_bits(*missing, input, wide)) : std::nullopt;
  const Match marked = Match::equal_to(marker, wide);
  if (op == count) return visit(GroupSize{marked}, uint64_t{}, FoldDTypes{wide, DType::uint64});
  if (gives_position(op)) {
    return visit(PlaceOfExtreme{{wide, preference_of(op), marker}}, uint64_t{},
                 FoldDTypes{wide, DType::int64});
  }
  const bool only_adds = op == sum || (op == mean && !missing);
  const FoldDTypes dtypes{wide, DType::float64, only_adds ? missing : std::nullopt};
  if (only_adds && !needs_wide_sum(input, result))
    return visit(PlainSum<double>{divisor_of(op, window)}, double{}, dtypes);
  with_wide_type(wide, [&]<class T>(T) {
    if (only_adds) return visit(WideSum<T>{divisor_of(op, window)}, T{}, dtypes);
    if (op == mean) return visit(CountedMean<WideSum<T>>{marked}, T{}, dtypes);
    using Spread = std::conditional_t<std::floating_point<T>, WideVariance, VarianceOf<T>>;
    visit(Spread{variance_fold<T>(reduction, wide, marker)}, T{}, dtypes);
  });
}

}  // namespace lx::folds
