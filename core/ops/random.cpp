#include <cmath>

#include "exec/generator.h"
#include "ops/operators.h"
#include "ops/output.h"
#include "ops/random_stream.h"

namespace lx::ops {
namespace {

/// Gives the parameters their stream last, so that a refused call does not advance the shared one.
template <class Distribution>
Array draw(Distribution distribution, const std::optional<Scalar>& seed, int64_t offset,
           const ResultSpec& spec, const std::optional<Array>& out) {
  if (offset < 0 || (offset > 0 && !seed)) {
    fail(Status::invalid_argument, "offset is ", offset, ", but must be 0",
         seed ? " or more" : " without a seed");
  }
  if (seed) {
    const uint64_t bits = seed->bits(seed->real() < 0 ? DType::int64 : DType::uint64, "seed");
    distribution.stream = {bits, static_cast<uint64_t>(offset)};
  }
  return produce(out, spec, Inputs{}, [&](const Array& result) {
    if (!seed) distribution.stream = take_from_shared_stream(result.size());
    backend(result).generate(distribution, result);
  });
}

DType float_dtype(std::optional<DType> dtype, const std::optional<Array>& out) {
  const DType chosen = result_dtype(dtype, out, DType::float64);
  if (!is_float(chosen))
    fail(Status::invalid_argument, "dtype is ", chosen, ", but must be a float");
  return chosen;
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

}  // namespace

Array uniform(const Dims& shape, const Scalar& low, const Scalar& high, std::optional<DType> dtype,
              const std::optional<Scalar>& seed, int64_t offset, Order order,
              std::optional<Device> device, const std::optional<Array>& out) {
  const DType chosen = float_dtype(dtype, out);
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
              new_array(shape, float_dtype(dtype, out), order, device, out), out);
}

Array randint(const Dims& shape, const Scalar& low, const Scalar& high, std::optional<DType> dtype,
              const std::optional<Scalar>& seed, int64_t offset, Order order,
              std::optional<Device> device, const std::optional<Array>& out) {
  const DType chosen = result_dtype(dtype, out, DType::int64);
  if (is_float(chosen))
    fail(Status::invalid_argument, "dtype is ", chosen, ", but must be an integer or bool");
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

}  // namespace lx::ops
