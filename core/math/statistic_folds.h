// The folds that work out statistics in one read. math/reduction.h says what a fold is.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "array/scalar.h"
#include "math/reduction.h"
#include "math/sum_folds.h"

namespace lx::folds {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Chan, Golub and LeVeque's update. The mean is kept in two parts, so that data far from zero
/// loses no digits. T is double, or a 64-bit integer, which a double might not hold.
template <class T>
struct VarianceOf {
  struct State {
    double count;
    T origin;
    double offset;   // of the mean from the origin
    double squares;  // of the distances from the mean
  };

  double correction;
  bool takes_root;
  /// No number leaves a variance as it is, so this fold looks for its stand-in.
  bool skips;
  T marker;

  constexpr T stand_in() const { return marker; }
  static constexpr State identity() { return {0, 0, 0, 0}; }
  constexpr State lift(T x) const {
    return skips && is_marker(x, marker) ? identity() : State{1, x, 0, static_cast<double>(x * 0)};
  }
  static constexpr State combine(State a, State b) {
    const double count = a.count + b.count;
    const T origin = a.count == 0 ? b.origin : a.origin;
    const double share = b.count / (count == 0 ? 1 : count);
    const double gap = b.count == 0 ? 0 : difference(b.origin, origin) + (b.offset - a.offset);
    return {count, origin, a.offset + gap * share,
            a.squares + b.squares + gap * share * (gap * a.count)};
  }
  constexpr double finalize(State line) const {
    if (line.count == 0 || line.count <= correction) return not_a_number;
    const double variance = line.squares / (line.count - correction);
    return takes_root ? std::sqrt(variance) : variance;
  }
};

using Variance = VarianceOf<double>;

/// For float64 elements, whose squared distances may overflow or underflow. Such a state has minus
/// the standard deviation, which always fits, in place of `squares`, and is scaled to be joined.
struct WideVariance {
  using State = Variance::State;

  static constexpr double least_plain = 0x1p-400;
  static constexpr double greatest_plain = 0x1p400;

  Variance plain;

  constexpr double stand_in() const { return plain.stand_in(); }
  static constexpr State identity() { return Variance::identity(); }
  constexpr State lift(double x) const { return plain.lift(x); }

  /// The power of two that brings elements of up to this magnitude into the plain range.
  static constexpr double scale_for(double peak) {
    if (peak > greatest_plain) return 0x1p-600;
    return peak < least_plain ? 0x1p600 : 1;
  }

  static constexpr State scaled(State part, double scale) {
    const double root = part.squares * scale;
    return {part.count, part.origin * scale, part.offset * scale,
            part.squares < 0 ? root * root * part.count : root * scale};
  }

  static constexpr State unscaled(auto part, double scale) {
    // The origin moves to the mean, as the distance between them might overflow.
    const double mean = part.origin + part.offset;
    const double offset = (part.origin - mean) + part.offset;
    const double root = std::sqrt(part.squares / std::max(part.count, 1.0)) / scale;
    const bool is_plain = root >= least_plain && root <= greatest_plain;
    return {part.count, mean / scale, offset / scale,
            is_plain ? part.squares / scale / scale
                     : 0 - std::min(root, std::numeric_limits<double>::max())};
  }

  /// Whether its distance from any other such state can be squared as it is.
  static constexpr bool is_plain(State part) {
    const double size = std::max(part.origin, -part.origin);
    if (part.squares < 0 || size > greatest_plain) return false;
    return size >= least_plain || size == 0 || part.squares != 0;
  }

  static constexpr State combine(State a, State b) {
    if (is_plain(a) && is_plain(b)) return Variance::combine(a, b);
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    const double scale = scale_for(std::max(peak_of(a), peak_of(b)));
    return unscaled(Variance::combine(scaled(a, scale), scaled(b, scale)), scale);
  }

  constexpr double finalize(State line) const {
    if (!(line.squares < 0)) return plain.finalize(line);
    const double root = -line.squares;
    const double factor = plain.finalize({line.count, 0, 0, line.count});
    return plain.takes_root ? root * factor : root * factor * root;
  }

 private:
  /// Roughly the largest magnitude among a state's elements.
  static constexpr double peak_of(auto part) {
    const double root = part.squares < 0 ? -part.squares : std::sqrt(part.squares / part.count);
    return std::max(std::abs(part.origin) + std::abs(part.offset), root);
  }
};

struct SumOfMagnitudes {
  using State = double;

  static constexpr double stand_in() { return 0; }
  static constexpr State identity() { return 0; }
  static constexpr State lift(double x) { return x < 0 ? -x : x; }
  static constexpr State combine(State a, State b) { return a + b; }
  static constexpr double finalize(State line) { return line + 0; }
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
  static constexpr State identity() { return {0, 0, 0}; }
  static constexpr State lift(double x) {
    const double size = SumOfMagnitudes::lift(x);
    if (size < least_medium) return {(x * scale) * (x * scale), 0, 0};
    if (size > greatest_medium) return {0, 0, (x / scale) * (x / scale)};
    return {0, x * x, 0};
  }
  static constexpr State combine(State a, State b) {
    return {a.small + b.small, a.medium + b.medium, a.large + b.large};
  }
  static constexpr double finalize(State line) {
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
  constexpr State identity() const { return lift(stand_in()); }
  constexpr State lift(double x) const { return sign * (SumOfMagnitudes::lift(x) + 0); }
  static constexpr State combine(State a, State b) { return a > b || std::isnan(a) ? a : b; }
  constexpr double finalize(State line) const { return sign * line; }
};

/// A sum of terms that rise steeply with a key, in units of the highest key's term. The total
/// therefore lies between 1 and the count.
struct PeakedSum {
  double peak;
  double total;

  /// `weight(key, peak)` is the term of a lower key in those units.
  template <class Fold>
  static constexpr PeakedSum combine(const Fold& fold, PeakedSum a, PeakedSum b) {
    const PeakedSum high = a.peak > b.peak ? a : b;
    const PeakedSum low = a.peak > b.peak ? b : a;
    const bool unscaled = low.total == 0 || low.peak == high.peak;
    return {high.peak, high.total + low.total * (unscaled ? 1 : fold.weight(low.peak, high.peak))};
  }
};

struct SumOfPowers {
  using State = PeakedSum;

  double order;

  constexpr ExtremeMagnitude keys() const { return {order > 0 ? 1.0 : -1.0}; }
  /// With an order near 0, even a ratio that no double holds has some weight.
  constexpr double weight(auto key, auto peak) const {
    const double ratio = key / peak;
    if (is_normal(ratio)) return std::pow(ratio, order);
    return std::exp(order * (std::log(std::abs(key)) - std::log(std::abs(peak))));
  }

  constexpr double stand_in() const { return keys().stand_in(); }
  constexpr State identity() const { return {keys().identity(), 0}; }
  constexpr State lift(double x) const { return {keys().lift(x), 1}; }
  constexpr State combine(State a, State b) const { return State::combine(*this, a, b); }
  constexpr double finalize(auto line) const {
    const double scale = keys().finalize(line.peak);
    const double root = std::pow(line.total, 1 / order);
    return is_normal(root) ? scale * root
                           : std::exp(std::log(scale) + std::log(line.total) / order);
  }

  static constexpr bool is_normal(double size) {
    return size >= std::numeric_limits<double>::min() && size < infinity;
  }
};

struct SumOfExponentials {
  using State = PeakedSum;

  static constexpr double weight(auto key, auto peak) { return std::exp(key - peak); }

  static constexpr double stand_in() { return -infinity; }
  static constexpr State identity() { return {-infinity, 0}; }
  static constexpr State lift(double x) { return {x, 1}; }
  static constexpr State combine(State a, State b) {
    return State::combine(SumOfExponentials{}, a, b);
  }
  static constexpr double finalize(auto line) { return line.peak + std::log(line.total); }

  /// What a softmax multiplies exp(x - peak) by, or its logarithm adds to x - peak.
  static constexpr double normalizer(State line, bool logarithm) {
    if (!(line.peak > -infinity && line.peak < infinity)) return not_a_number;
    return logarithm ? -std::log(line.total) : 1 / line.total;
  }
};

/// Calls `visit(T{})` with the type that `statistic_dtype` names.
template <class Visitor>
decltype(auto) with_statistic_type(DType input, const Visitor& visit) {
  return statistic_dtype(input) == DType::float32 ? visit(float{}) : visit(double{});
}

/// What a missing element of `input` is read as, in T.
template <class T>
T marker_of(DType input, Missing missing) {
  if constexpr (std::integral<T>) {
    return from_bits<T>(missing.value_or(0));
  } else {
    return missing && is_float(input) ? Scalar::of_bits(*missing, input).real() : not_a_number;
  }
}

template <class T = double>
VarianceOf<T> variance_fold(const Reduction& reduction, DType input, Missing missing) {
  return {reduction.parameter, reduction.op == ReduceOp::deviation, missing.has_value(),
          marker_of<T>(input, missing)};
}

/// Calls `visit(fold, T{})`, where T is the type that `statistic_dtype` names. It is for a mean
/// with missing elements, a norm, a log_sum_exp, and the spread of anything but 64-bit integers.
template <class Visitor>
void with_fold(const Reduction& reduction, DType input, Missing missing, const Visitor& visit) {
  const auto visit_either = [&](const auto& fold) {
    with_statistic_type(input, [&](auto element) { visit(fold, element); });
  };
  const auto [op, parameter] = reduction;
  if (op == ReduceOp::mean)
    return visit(MeanOfPresent{marker_of<double>(input, missing)}, double{});
  if (reduction.is_spread()) {
    const Variance fold = variance_fold(reduction, input, missing);
    return input == DType::float64 ? visit(WideVariance{fold}, double{}) : visit_either(fold);
  }
  if (op == ReduceOp::log_sum_exp) return visit_either(SumOfExponentials{});
  if (parameter == 1) return visit_either(SumOfMagnitudes{});
  if (parameter == 2) return visit_either(SumOfSquares{});
  if (std::isinf(parameter)) return visit_either(ExtremeMagnitude{std::copysign(1.0, parameter)});
  visit_either(SumOfPowers{parameter});
}

}  // namespace lx::folds
