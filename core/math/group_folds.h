// The folds of reductions by key or by segment. Each group has a state in a table, which elements
// join one at a time and in any order. math/reduction.h says what a fold is.
#pragma once

#include <cstdint>
#include <limits>

#include "math/statistic_folds.h"

namespace lx::folds {

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_key(const Scalar& key, int64_t groups) {
  if (key.real() < 0)
    fail(Status::out_of_range, "keys names position ", key, ", but groups start at 0");
  fail(Status::out_of_range, "keys names position ", key, ", but groups is ", groups);
}

/// Integers wrap in uint64_t, and narrow floats have digits to spare in a double.
template <class Total>
struct PlainSum {
  using State = Total;

  Total divisor = 1;

  static constexpr State identity() { return 0; }
  static constexpr State lift(Total x) { return x; }
  static constexpr State combine(State a, State b) { return a + b; }
  constexpr Total finalize(State total) const { return total / divisor; }
};

struct GroupSize {
  using State = uint64_t;

  Match missing;

  static constexpr State identity() { return 0; }
  template <class T>
  constexpr State lift(T x) const {
    return !missing.holds(std::bit_cast<Bits<T>>(x));
  }
  static constexpr State combine(State a, State b) { return a + b; }
  static constexpr uint64_t finalize(State count) { return count; }
};

template <class Sum>
struct CountedMean {
  struct State {
    typename Sum::State total;
    double count;
  };

  Match missing;

  static constexpr State identity() { return {Sum::identity(), 0}; }
  template <class T>
  constexpr State lift(T x) const {
    // Masking leaves no branch, which would be a guess where many are missing.
    const auto bits = std::bit_cast<Bits<T>>(x);
    const Bits<T> is_present = !missing.holds(bits);
    return {Sum::lift(from_bits<T>(bits & -is_present)),
            static_cast<double>(static_cast<int32_t>(is_present))};
  }
  static constexpr State combine(State a, State b) {
    return {Sum::combine(a.total, b.total), a.count + b.count};
  }
  static constexpr double finalize(State group) { return Sum{group.count}.finalize(group.total); }
};

/// The min or max of a group that has no element: the missing value, or else NaN, or else the
/// integer that any other would beat.
inline uint64_t extreme_of_empty_group(ReduceOp op, DType dtype, Missing missing) {
  if (missing) return *missing;
  if (is_float(dtype)) return Scalar(not_a_number).bits(dtype, "NaN");
  if (dtype == DType::boolean) return op == ReduceOp::min;
  const IntegerLimits limits = integer_limits(dtype);
  return static_cast<uint64_t>(op == ReduceOp::min ? limits.highest : limits.lowest);
}

/// The min or max of elements with bits K. Each pattern has a rank of its own, with NaNs the
/// highest, so the state alone tells the element, whatever the order. Rank 0 is kept for no
/// element.
template <class K>
class HighestRank {
 public:
  using State = K;

  HighestRank(ReduceOp op, DType dtype, Missing missing)
      : missing_(Match::equal_to(missing, dtype)),
        nothing_(static_cast<K>(extreme_of_empty_group(op, dtype, missing))) {
    const bool has_sign = is_float(dtype) || kind_of(dtype) == Kind::signed_integer;
    flip_ = static_cast<K>((has_sign ? sign : 0) ^ (op == ReduceOp::min ? all_bits : 0));
    if (is_float(dtype)) {
      magnitude_ = sign - 1;
      nans_ = static_cast<K>(magnitude_ - Scalar(infinity).bits(dtype, "infinity"));
      unused_ = all_bits;  // two NaNs then share a rank
    }
    if (missing) unused_ = place_of(static_cast<K>(*missing));
  }

  static constexpr State identity() { return 0; }
  constexpr State lift(K bits) const {
    const K place = place_of(bits);
    return static_cast<K>(place + (place < unused_)) & static_cast<K>(K{missing_.holds(bits)} - 1);
  }
  static constexpr State combine(State a, State b) { return a < b ? b : a; }
  constexpr K finalize(State rank) const {
    const K bits = mirrored(static_cast<K>((rank - (rank <= unused_) + nans_) ^ flip_));
    return rank == 0 ? nothing_ : bits;
  }

 private:
  static constexpr K all_bits = std::numeric_limits<K>::max();
  static constexpr K sign = all_bits / 2 + 1;

  /// Negative floats fall as their bits rise.
  constexpr K mirrored(K bits) const { return bits ^ (bits >= sign ? magnitude_ : K{0}); }
  /// The NaNs that would come first wrap round to join the others.
  constexpr K place_of(K bits) const { return static_cast<K>((mirrored(bits) ^ flip_) - nans_); }

  Match missing_;
  K nothing_;
  K flip_ = 0;
  K magnitude_ = 0;
  K nans_ = 0;
  /// A place that no element needs. Those below it move up by one.
  K unused_ = 0;
};

/// How a fold's elements are to be read, and its results written.
struct FoldDTypes {
  DType reads;
  DType gives;
  /// Those that must be read as `stand_in`.
  Missing blanked = std::nullopt;
  double stand_in = 0;
};

namespace detail {

template <class Visitor>
void with_group_sum(DType input, Missing missing, const Visitor& visit) {
  if (!is_float(input))
    return visit(PlainSum<uint64_t>{}, uint64_t{}, FoldDTypes{DType::int64, DType::int64, missing});
  const FoldDTypes dtypes{unhalved(input), DType::float64, missing};
  if (input == DType::float64) return visit(WideSum<double>{}, double{}, dtypes);
  visit(PlainSum<double>{}, float{}, dtypes);
}

/// A count, a mean or a variance, of elements that a T holds.
template <class T, class Visitor>
void with_group_moment(const Reduction& reduction, DType input, Missing missing,
                       const Visitor& visit) {
  constexpr DType reads = dtype_of<T>();
  const T marker =
      static_cast<T>(marker_of<std::conditional_t<Floating<T>, double, T>>(input, missing));
  const Match marked = missing ? Match::equal_to(to_bits(marker), reads) : Match::nothing();
  FoldDTypes dtypes{reads, DType::float64, reads == input ? std::nullopt : missing,
                    static_cast<double>(marker)};
  if (reduction.op == ReduceOp::count) {
    dtypes.gives = DType::int64;
    return visit(GroupSize{marked}, Bits<T>{}, dtypes);
  }
  if (reduction.op == ReduceOp::mean) {
    using Sum = std::conditional_t<std::same_as<T, float>, PlainSum<double>, WideSum<T>>;
    return visit(CountedMean<Sum>{marked}, T{}, dtypes);
  }
  if constexpr (std::same_as<T, double>) {
    visit(WideVariance{variance_fold(reduction, input, missing)}, T{}, dtypes);
  } else {
    visit(variance_fold<std::conditional_t<Floating<T>, double, T>>(reduction, input, missing), T{},
          dtypes);
  }
}

}  // namespace detail

/// Calls `visit(fold, T{}, FoldDTypes)`, where T is the type that the fold lifts.
template <class Visitor>
void with_group_fold(const Reduction& reduction, DType input, Missing missing,
                     const Visitor& visit) {
  const ReduceOp op = reduction.op;
  if (op == ReduceOp::sum) return detail::with_group_sum(input, missing, visit);
  if (op == ReduceOp::min || op == ReduceOp::max) {
    const DType ranked = ranked_as(input);
    return with_bits(ranked, [&]<class K>(K) {
      visit(HighestRank<K>(op, ranked, missing), K{}, FoldDTypes{ranked, ranked});
    });
  }
  const auto visit_as = [&]<class T>(T) {
    detail::with_group_moment<T>(reduction, input, missing, visit);
  };
  if (is_long_whole(input)) return with_long_type(input, visit_as);
  if (is_narrow_whole(input)) return visit_as(float{});
  with_statistic_type(input, visit_as);
}

}  // namespace lx::folds
