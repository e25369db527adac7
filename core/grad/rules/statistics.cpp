#include <cmath>
#include <limits>

#include "grad/reduced.h"
#include "grad/rules.h"
#include "ops/support/inspection.h"

namespace lx::grad {

using namespace ops;

namespace {

/// The gradient is `of_lines(g, result, axes)`.
template <class Call, class Function>
void wrt_normalized(Step& step, const Call& call, const Function& of_lines) {
  const std::optional<Dims> axis = call.axis ? std::optional(Dims{*call.axis}) : std::nullopt;
  step.wrt(call.x, [of_lines, result = step.keep(call.result), axis](const Array& g) {
    return by_lines(*result, axis,
                    [&](const Slab& slab) { return of_lines(slab.of(g), slab.of(*result), axis); });
  });
}

/// a / b, or 0 where b is 0 or less.
Array share(const Term& a, const Array& b) {
  return where(less_equal(b, Term(0.0), {}), Term(0.0), a / b, {});
}

/// Whether rounding to float64 has moved no mean by much beside the spread of its line. One element
/// far enough from the mean proves that, and costs no pass.
bool are_precise_enough(const Array& means, const Reduced& input) {
  if (input.x.dtype() != DType::float64 || input.x.size() == 0) return true;
  if (input.skip) return false;
  constexpr double least_distance = 0x1p-26;
  const Array firsts = input.x.view(0, means.shape(), input.x.strides());
  const Array distances = firsts - means;
  const Array needed = means * least_distance;
  return is_all_nonzero(greater_equal(abs(distances, distances), abs(needed, needed), {}));
}

/// The gradient of a variance is 2 g (x - mean) / divisor.
Array of_variance(const Reduced& input, double correction, const Array& twice_g) {
  const auto distance = [](const Array& x, const Array& mean) { return x - mean; };
  const Array counts = input.count();
  const Array means = mean(input.x, input.axis, DType::float64, true, input.skip, {});
  const Array factors = share(twice_g, counts - correction);
  if (are_precise_enough(means, input)) {
    return input.each([&](const Array& x, const Array& mean,
                          const Array& factor) { return distance(x, mean) * factor; },
                      means, factors);
  }
  // The distances add up to what the rounding of the mean has lost.
  return input.each([&](const Array& x, const Array& mean, const Array& lost,
                        const Array& factor) { return (distance(x, mean) - lost) * factor; },
                    means, input.total(distance, means) / counts, factors);
}

/// That of a deviation does not depend on the scale of a line. So one whose distances might
/// overflow, or the reciprocal of whose deviation might, is first scaled by a power of two.
Array of_deviation(const Reduced& input, double correction, const Array& g,
                   const Array& deviations) {
  const auto unscaled = [&] { return of_variance(input, correction, share(g, deviations)); };
  if (input.x.dtype() != DType::float64) return unscaled();
  const Array is_huge = greater(deviations, Term(0x1p800), {});
  const Array is_tiny = logical_and(deviations, less(deviations, Term(0x1p-800), {}), {});
  if (nonzeros_in(logical_or(is_huge, is_tiny, {})) == 0) return unscaled();

  const Array scales =
      where(is_huge, Term(0x1p-600), where(is_tiny, Term(0x1p600), Term(1.0), {}), {});
  const Array counts = input.count();
  const Array means = mean(input.x, input.axis, DType::float64, true, input.skip, {}) * scales;
  const auto distance = [](const Array& x, const Array& scale, const Array& mean) {
    return x * scale - mean;
  };
  return input.each([&](const Array& x, const Array& scale, const Array& mean, const Array& lost,
                        const Array& factor) { return (distance(x, scale, mean) - lost) * factor; },
                    scales, means, input.total(distance, scales, means) / counts,
                    share(share(g, deviations * scales), counts - correction));
}

/// Elements whose magnitude is the norm share its gradient equally.
Array of_extreme_magnitude(const Reduced& input, const Array& norms, const Array& g) {
  const auto attains = [](const Array& x, const Array& norm) {
    return equal(abs(x, {}), norm, {});
  };
  return input.each(
      [&](const Array& x, const Array& norm, const Array& part) {
        return only_where(attains(x, norm), sign(x, {}) * part);
      },
      norms, share(g, input.total(attains, norms)));
}

Array of_finite_order(const Reduced& input, double order, const Array& norms, const Array& g) {
  const auto formula = [order](const Array& x, const Array& norm, const Array& factor) {
    if (order == 1) return sign(x, {}) * factor;
    if (order == 2) return share(x, norm) * factor;
    // Here the smallest ratios have the steepest slopes, and their roots do not underflow.
    const bool by_roots = order > 0 && order < 1;
    const Array ratio = by_roots ? sqrt(abs(x, {}), {}) / sqrt(norm, {}) : abs(x, {}) / norm;
    const Array slope = sign(x, {}) * pow(ratio, Term((order - 1) * (by_roots ? 2 : 1)), {});
    return only_where(not_equal(x, Term(0.0), {}), slope * factor);
  };
  if (order < 0 || order == 1 || is_all_nonzero(isfinite(norms, {})))
    return input.each(formula, norms, g);

  // The gradient does not depend on the scale of a line, so one whose norm has overflowed is taken
  // in units of its largest magnitude.
  const Scalar largest(std::numeric_limits<double>::infinity());
  const Array peaks =
      converted(vector_norm(input.x, input.axis, true, largest, input.skip, {}), DType::float64);
  const Array overflowed = logical_and(isinf(norms, {}), isfinite(peaks, {}), {});
  const Array units = where(overflowed, peaks, Term(1.0), {});
  const Array powers =
      input.total([order](const Array& x,
                          const Array& unit) { return pow(abs(x, {}) / unit, Term(order), {}); },
                  units);
  return input.each([&](const Array& x, const Array& unit, const Array& norm,
                        const Array& factor) { return formula(x / unit, norm, factor); },
                    units, where(overflowed, pow(powers, Term(1 / order), {}), norms, {}), g);
}

}  // namespace

void rule(Step& step, const calls::Var& call) {
  wrt_reduced(step, call,
              [correction = call.correction.real()](const Reduced& input, const Array& g) {
                return of_variance(input, correction, g * 2);
              });
}

void rule(Step& step, const calls::Std& call) {
  const auto of_lines = [correction = call.correction.real()](const Reduced& input, const Array& g,
                                                              const Array& deviations) {
    return of_deviation(input, correction, g, converted(deviations, DType::float64));
  };
  wrt_reduced(step, call, of_lines, call.result);
}

void rule(Step& step, const calls::VectorNorm& call) {
  const double order = call.ord.real();
  const auto of_lines = [order](const Reduced& input, const Array& g, const Array& norms) {
    return std::isinf(order) ? of_extreme_magnitude(input, norms, g)
                             : of_finite_order(input, order, norms, g);
  };
  if (order != 0) wrt_reduced(step, call, of_lines, call.result);
}

/// The weights would add up to 1 but for the rounding of the result, which can be large.
void rule(Step& step, const calls::Logsumexp& call) {
  const auto of_lines = [](const Reduced& input, const Array& g, const Array& results) {
    const auto weight = [](const Array& x, const Array& y) { return exp(x - y, {}); };
    return input.each(
        [&](const Array& x, const Array& y, const Array& factor) { return weight(x, y) * factor; },
        results, converted(g / input.total(weight, results), g.dtype()));
  };
  wrt_reduced(step, call, of_lines, call.result);
}

void rule(Step& step, const calls::Softmax& call) {
  wrt_normalized(step, call, [](const Array& g, const Array& result, const auto& axis) {
    const Array expected = evaluate(
        totals_of(g, axis), [](const Array& dy, const Array& y) { return dy * y; }, g, result);
    return evaluate(
        ArrayMeta(g),
        [](const Array& dy, const Array& mean, const Array& y) { return (dy - mean) * y; }, g,
        converted(expected, unhalved(g.dtype())), result);
  });
}

void rule(Step& step, const calls::LogSoftmax& call) {
  wrt_normalized(step, call, [](const Array& g, const Array& result, const auto& axis) {
    return evaluate(
        ArrayMeta(g),
        [](const Array& dy, const Array& total, const Array& y) { return dy - exp(y, {}) * total; },
        g, sum(g, axis, {}, true, {}, {}), result);
  });
}

}  // namespace lx::grad
