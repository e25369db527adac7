#include <cmath>

#include "math/generator.h"
#include "ops/operators.h"
#include "ops/support/inspection.h"
#include "ops/support/output.h"
#include "ops/support/random_stream.h"
#include "ops/support/slabs.h"
#include "source/in_order.h"

namespace lx::ops {
namespace {

template <class Distribution>
Array draw(Distribution distribution, const std::optional<Scalar>& seed, int64_t offset,
           const ResultSpec& spec, const std::optional<Array>& out) {
  const Seeding seeding(seed, offset);
  return produce(out, spec, Inputs{}, [&](const Array& result) {
    distribution.stream = seeding.take(result.size());
    backend(result).generate(distribution, result);
  });
}

/// NaN is refused too.
double within(double low, double high, const Scalar& value, const char* name) {
  if (low <= value.real() && value.real() <= high) return value.real();
  fail(Status::invalid_argument, name, " is ", value, ", but must lie between ", Scalar(low),
       " and ", Scalar(high));
}

double positive(const Scalar& value, const char* name) {
  if (value.real() > 0 && std::isfinite(value.real())) return value.real();
  fail(Status::invalid_argument, name, " is ", value, ", but must be finite and above 0");
}

/// The two neighbouring values of a float dtype for which below < bound <= above.
struct Neighbours {
  double below;
  double above;
};

Neighbours neighbours(double bound, DType dtype) {
  // In sign and magnitude, the next float is the next integer.
  const auto value_at = [&](int64_t place) {
    return std::copysign(Scalar::of_bits(std::abs(place), dtype).real(),
                         static_cast<double>(place));
  };
  const auto magnitude = static_cast<int64_t>(Scalar(std::abs(bound)).bits(dtype, "bound"));
  const int64_t nearest = bound < 0 ? -magnitude : magnitude;
  const int64_t above = value_at(nearest) < bound ? nearest + 1 : nearest;
  return {value_at(above - 1), value_at(above)};
}

void check_probabilities(const Array& p) {
  if (p.size() == 0) return;
  within(0, 1, lowest_of(p), "an element of p");
  within(0, 1, highest_of(p), "an element of p");
}

Array trials(const Array& p, const Seeding& seeding, const ResultSpec& spec,
             const std::optional<Array>& out) {
  if (p.device() != spec.device) {
    fail(Status::device_error, "device is ", spec.device, ", but p is on ", p.device(),
         "; move it with to_device");
  }
  const Output output(out, spec, std::array{&p});
  const Array probabilities = broadcast(readable_in_order(p), spec.shape, "p");
  check_probabilities(p);
  const RandomStream stream = seeding.take(probabilities.size());
  for_each_flat_slab(spec.shape, slab_elements(p.device()), [&](const Slab& slab) {
    const Array chances = allocate(slab.shape, DType::float64, p.device());
    backend(p).generate(Chances{{stream.seed, stream.offset + slab.first}}, chances);
    less(chances, slab.of(probabilities), slab.of(output.array()));
  });
  return output.finish();
}

/// Below this rate, a count that the table lacks is rarer than any random fraction is small.
constexpr double tabled_rates = 16;

PoissonByTable poisson_table(double rate) {
  constexpr int length = PoissonByTable::length;
  std::array<double, length> probabilities{std::exp(-rate)};
  for (int count = 1; count < length; ++count)
    probabilities[count] = probabilities[count - 1] * rate / count;
  // Summed from the top, so that the tail keeps its precision.
  PoissonByTable table{};
  for (int count = length - 1; count > 0; --count)
    table.above[count - 1] = table.above[count] + probabilities[count];
  return table;
}

PoissonByRejection poisson_hat(double rate) {
  const double b = 0.931 + 2.53 * std::sqrt(rate);
  return {.stream = {},
          .rate = rate,
          .a = -0.059 + 0.02483 * b,
          .b = b,
          .inverse_alpha = 1.1239 + 1.1328 / (b - 3.4),
          .sure_below = 0.9277 - 3.6224 / (b - 2)};
}

}  // namespace

Array uniform(const Dims& shape, const Scalar& low, const Scalar& high, std::optional<DType> dtype,
              const std::optional<Scalar>& seed, int64_t offset, Order order,
              std::optional<Device> device, const std::optional<Array>& out) {
  const DType chosen = result_dtype(dtype, out, DType::float64);
  const double width = high.real() - low.real();
  if (!std::isfinite(width)) {
    fail(Status::invalid_argument, "low is ", low, " and high is ", high,
         ", but their distance must be finite");
  }
  const double least = neighbours(low.real(), chosen).above;
  const double greatest = neighbours(high.real(), chosen).below;
  if (least > greatest) {
    fail(Status::invalid_argument, "low is ", low, " and high is ", high, ", but no ", chosen,
         " lies in [low, high)");
  }
  return draw(Uniform{{}, low.real(), width, least, greatest}, seed, offset,
              new_array(shape, chosen, order, device, out), out);
}

Array normal(const Dims& shape, const Scalar& mean, const Scalar& std, std::optional<DType> dtype,
             const std::optional<Scalar>& seed, int64_t offset, Order order,
             std::optional<Device> device, const std::optional<Array>& out) {
  if (!std::isfinite(mean.real()) || !std::isfinite(std.real()) || std.real() < 0) {
    fail(Status::invalid_argument, "mean is ", mean, " and std is ", std,
         ", but both must be finite, and std 0 or more");
  }
  return draw(Normal{{}, mean.real(), std.real()}, seed, offset,
              new_array(shape, result_dtype(dtype, out, DType::float64), order, device, out), out);
}

Array randint(const Dims& shape, const Scalar& low, const Scalar& high, std::optional<DType> dtype,
              const std::optional<Scalar>& seed, int64_t offset, Order order,
              std::optional<Device> device, const std::optional<Array>& out) {
  const DType chosen = result_dtype(dtype, out, DType::int64);
  const std::optional<int128> first = low.whole();
  const std::optional<int128> end = high.whole();
  if (first && end && *first >= *end) {
    fail(Status::invalid_argument, "low is ", low, " and high is ", high, ", but low must be less");
  }
  const IntegerLimits limits =
      chosen == DType::boolean ? IntegerLimits{0, 1} : integer_limits(chosen);
  if (!first || !end || !limits.hold(*first) || !limits.hold(*end - 1)) {
    fail(Status::overflow, "low is ", low, " and high is ", high, ", but ", chosen,
         " cannot hold every value between");
  }
  const RandomIntegers integers{
      {}, static_cast<uint64_t>(*first), static_cast<uint64_t>(*end - *first)};
  return draw(integers, seed, offset, new_array(shape, chosen, order, device, out), out);
}

Array bernoulli(const Dims& shape, const Operand& p, std::optional<DType> dtype,
                const std::optional<Scalar>& seed, int64_t offset, Order order,
                std::optional<Device> device, const std::optional<Array>& out) {
  const DType chosen = result_dtype(dtype, out, DType::boolean);
  if (const auto* each = std::get_if<Array>(&p)) {
    return trials(*each, Seeding(seed, offset),
                  new_array(shape, chosen, order, device.value_or(each->device()), out), out);
  }
  return draw(Bernoulli{{}, within(0, 1, std::get<Scalar>(p), "p")}, seed, offset,
              new_array(shape, chosen, order, device, out), out);
}

Array exponential(const Dims& shape, const Scalar& scale, std::optional<DType> dtype,
                  const std::optional<Scalar>& seed, int64_t offset, Order order,
                  std::optional<Device> device, const std::optional<Array>& out) {
  return draw(Exponential{{}, positive(scale, "scale")}, seed, offset,
              new_array(shape, result_dtype(dtype, out, DType::float64), order, device, out), out);
}

Array random_gamma(const Dims& shape, const Scalar& concentration, const Scalar& scale,
                   std::optional<DType> dtype, const std::optional<Scalar>& seed, int64_t offset,
                   Order order, std::optional<Device> device, const std::optional<Array>& out) {
  const double given = positive(concentration, "concentration");
  const double d = (given < 1 ? given + 1 : given) - 1.0 / 3;
  const double c = 1 / (3 * std::sqrt(d));
  return draw(Gamma{{}, positive(scale, "scale"), d, c, given < 1 ? 1 / given : 0}, seed, offset,
              new_array(shape, result_dtype(dtype, out, DType::float64), order, device, out), out);
}

Array poisson(const Dims& shape, const Scalar& rate, std::optional<DType> dtype,
              const std::optional<Scalar>& seed, int64_t offset, Order order,
              std::optional<Device> device, const std::optional<Array>& out) {
  constexpr double highest_rate = 1e15;  // float64 then holds every count
  const double mean = within(0, highest_rate, rate, "rate");
  const DType chosen = result_dtype(dtype, out, DType::int64);
  const ResultSpec spec = new_array(shape, chosen, order, device, out);
  return mean < tabled_rates ? draw(poisson_table(mean), seed, offset, spec, out)
                             : draw(poisson_hat(mean), seed, offset, spec, out);
}

}  // namespace lx::ops
