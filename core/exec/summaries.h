// The rules by which statistics are folded in one read, on any back end.
//
// A rule has a `State` that sums up some elements: `nothing()` for none, `of` for one, and `join`
// for those of two states. `result` turns the state of a line into its statistic. A missing element
// is read as `stand_in()`, which changes no result.
#pragma once

#include <cmath>
#include <limits>

#include "array/scalar.h"
#include "exec/reduce_rules.h"
#include "exec/statistic.h"

namespace lx::rules {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Chan, Golub and LeVeque's update. The mean is kept in two parts, so that data far from zero
/// loses no digits.
struct Variance {
  struct State {
    double count;
    double origin;
    double offset;   // of the mean from the origin
    double squares;  // of the distances from the mean
  };

  double correction;
  bool takes_root;
  /// No number leaves a variance as it is, so this rule looks for its stand-in.
  bool skips;
  double marker;

  constexpr double stand_in() const { return marker; }
  static constexpr State nothing() { return {0, 0, 0, 0}; }
  constexpr State of(double x) const {
    const bool missing = skips && (x == marker || (std::isnan(x) && std::isnan(marker)));
    return missing ? nothing() : State{1, x, 0, x * 0};
  }
  static constexpr State join(State a, State b) {
    const double count = a.count + b.count;
    const double origin = a.count == 0 ? b.origin : a.origin;
    const double share = b.count / (count == 0 ? 1 : count);
    const double gap = b.count == 0 ? 0 : (b.origin - origin) + (b.offset - a.offset);
    return {count, origin, a.offset + gap * share,
            a.squares + b.squares + gap * share * (gap * a.count)};
  }
  constexpr double result(State line) const {
    if (line.count == 0 || line.count <= correction) return not_a_number;
    const double variance = line.squares / (line.count - correction);
    return takes_root ? std::sqrt(variance) : variance;
  }
};

struct SumOfMagnitudes {
  using State = double;

  static constexpr double stand_in() { return 0; }
  static constexpr State nothing() { return 0; }
  static constexpr State of(double x) { return x < 0 ? -x : x; }
  static constexpr State join(State a, State b) { return a + b; }
  static constexpr double result(State line) { return line + 0; }
};

/// Blue's method: elements whose squares would leave the range are scaled, and summed apart.
struct SumOfSquares {
  struct State {
    double small;
    double medium;
    double large;
  };

  static constexpr double least_medium = 0x1p-500;
  static constexpr double greatest_medium = 0x1p470;
  static constexpr double scale = 0x1p600;

  static constexpr double stand_in() { return 0; }
  static constexpr State nothing() { return {0, 0, 0}; }
  static constexpr State of(double x) {
    const double size = SumOfMagnitudes::of(x);
    if (size < least_medium) return {(x * scale) * (x * scale), 0, 0};
    if (size > greatest_medium) return {0, 0, (x / scale) * (x / scale)};
    return {0, x * x, 0};
  }
  static constexpr State join(State a, State b) {
    return {a.small + b.small, a.medium + b.medium, a.large + b.large};
  }
  static constexpr double result(State line) {
    if (line.large > 0) return std::sqrt(line.large + line.medium / scale / scale) * scale;
    if (line.medium < least_medium && line.small > 0)
      return std::sqrt(line.small + line.medium * scale * scale) / scale;
    return line.medium == 0 ? 0 : std::sqrt(line.medium);
  }
};

/// The largest magnitude, or with a sign of -1 the smallest.
struct ExtremeMagnitude {
  using State = double;

  double sign;

  constexpr double stand_in() const { return sign > 0 ? 0 : infinity; }
  constexpr State nothing() const { return of(stand_in()); }
  constexpr State of(double x) const { return sign * (SumOfMagnitudes::of(x) + 0); }
  static constexpr State join(State a, State b) { return a > b || std::isnan(a) ? a : b; }
  constexpr double result(State line) const { return sign * line; }
};

/// A sum of terms that rise steeply with a key, in units of the highest key's term. The total
/// therefore lies between 1 and the count.
struct PeakedSum {
  double peak;
  double total;

  /// `weight(key, peak)` is the term of a lower key in those units.
  template <class Rule>
  static constexpr PeakedSum join(const Rule& rule, PeakedSum a, PeakedSum b) {
    const PeakedSum high = a.peak > b.peak ? a : b;
    const PeakedSum low = a.peak > b.peak ? b : a;
    const bool unscaled = low.total == 0 || low.peak == high.peak;
    return {high.peak, high.total + low.total * (unscaled ? 1 : rule.weight(low.peak, high.peak))};
  }
};

struct SumOfPowers {
  using State = PeakedSum;

  double order;

  constexpr ExtremeMagnitude keys() const { return {order > 0 ? 1.0 : -1.0}; }
  constexpr double weight(auto key, auto peak) const { return std::pow(key / peak, order); }

  constexpr double stand_in() const { return keys().stand_in(); }
  constexpr State nothing() const { return {keys().nothing(), 0}; }
  constexpr State of(double x) const { return {keys().of(x), 1}; }
  constexpr State join(State a, State b) const { return State::join(*this, a, b); }
  constexpr double result(auto line) const {
    const double scale = keys().result(line.peak);
    const double root = std::pow(line.total, 1 / order);
    const bool in_range = root >= std::numeric_limits<double>::min() && root < infinity;
    return in_range ? scale * root : std::exp(std::log(scale) + std::log(line.total) / order);
  }
};

struct SumOfExponentials {
  using State = PeakedSum;

  static constexpr double weight(auto key, auto peak) { return std::exp(key - peak); }

  static constexpr double stand_in() { return -infinity; }
  static constexpr State nothing() { return {-infinity, 0}; }
  static constexpr State of(double x) { return {x, 1}; }
  static constexpr State join(State a, State b) { return State::join(SumOfExponentials{}, a, b); }
  static constexpr double result(auto line) { return line.peak + std::log(line.total); }

  /// What a softmax multiplies exp(x - peak) by, or its logarithm adds to x - peak.
  static constexpr double normalizer(State line, bool logarithm) {
    if (!(line.peak > -infinity && line.peak < infinity)) return not_a_number;
    return logarithm ? -std::log(line.total) : 1 / line.total;
  }
};

/// Calls `visit(T{})` with the type that `summarized_as` names.
template <class Visitor>
decltype(auto) with_summarized_type(DType input, const Visitor& visit) {
  return summarized_as(input) == DType::float32 ? visit(float{}) : visit(double{});
}

inline Variance variance_rule(const Statistic& statistic, DType input, Missing missing) {
  // Two 64-bit integers can be the same double, but none is NaN.
  const double marker =
      missing && is_float(input) ? Scalar::of_bits(*missing, input).real() : not_a_number;
  return {statistic.parameter, statistic.kind == Statistic::Kind::deviation, missing.has_value(),
          marker};
}

/// Calls `visit(rule)` for any statistic but a product, whose rule depends on the dtypes.
template <class Visitor>
void with_rule(const Statistic& statistic, DType input, Missing missing, const Visitor& visit) {
  using Kind = Statistic::Kind;
  const auto [kind, parameter] = statistic;
  if (kind == Kind::log_sum_exp) return visit(SumOfExponentials{});
  if (kind != Kind::norm) return visit(variance_rule(statistic, input, missing));
  if (parameter == 1) return visit(SumOfMagnitudes{});
  if (parameter == 2) return visit(SumOfSquares{});
  if (std::isinf(parameter)) return visit(ExtremeMagnitude{std::copysign(1.0, parameter)});
  visit(SumOfPowers{parameter});
}

}  // namespace lx::rules
