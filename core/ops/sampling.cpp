#include <cmath>

#include "math/feistel.h"
#include "ops/operators.h"
#include "ops/picking.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/drawn_positions.h"
#include "ops/support/inspection.h"
#include "ops/support/output.h"
#include "ops/support/random_stream.h"

namespace lx::ops {
namespace {

thread_local RandomStream latest_stream;

void check_weights(const Array& weights, const Axis& along, int64_t least_positive) {
  if (weights.shape() != Dims{along.length()}) {
    fail(Status::invalid_argument, "weights has shape ", weights.shape(), ", but ", along);
  }
  if (weights.size() == 0) return;
  const Scalar lowest = lowest_of(weights);
  if (lowest.real() < 0)
    fail(Status::invalid_argument, "weights holds ", lowest, ", but none may be below 0");
  const Scalar whole = total_of(weights, DType::float64);
  if (whole.real() == 0 || !std::isfinite(whole.real())) {
    fail(Status::invalid_argument, "weights add up to ", whole,
         ", but their sum must be finite and above 0");
  }
  if (lowest.real() > 0 || least_positive <= 1) return;
  if (const int64_t positive = nonzeros_in(weights); positive < least_positive) {
    fail(Status::invalid_argument, "shape asks for ", least_positive,
         " different positions, but the weights above 0 are ", positive);
  }
}

void check_population(const DrawnPositions& drawn, const Axis& along) {
  const int64_t picks = drawn.shape.product();
  const int64_t needed = drawn.replace ? std::min<int64_t>(picks, 1) : picks;
  if (needed > drawn.population) {
    fail(Status::invalid_argument, "shape ", drawn.shape, " asks for ", picks,
         drawn.replace ? "" : " different", picks == 1 ? " position" : " positions", ", but ",
         along);
  }
  if (drawn.weights) check_weights(*drawn.weights, along, needed);
}

}  // namespace

RandomStream latest_sample_stream() { return latest_stream; }

Array permutation(int64_t n, const std::optional<Scalar>& seed, int64_t offset,
                  std::optional<Device> device, const std::optional<Array>& out) {
  check_count(n, "n");
  const Seeding seeding(seed, offset);
  const ResultSpec spec = new_array({n}, DType::int64, Order::row_major, device, out);
  return produce(out, spec, Inputs{}, [&](const Array& result) {
    backend(result).generate(feistel::permutation_of(n, seeding.take(n)), result);
  });
}

Array shuffle(const Array& x, std::optional<int64_t> axis, const std::optional<Scalar>& seed,
              int64_t offset, const std::optional<Array>& out) {
  return choice(x, {Axis(x, axis).length()}, false, {}, axis, seed, offset, out);
}

Array choice(const Array& x, const Dims& shape, bool replace, const std::optional<Array>& weights,
             std::optional<int64_t> axis, const std::optional<Scalar>& seed, int64_t offset,
             const std::optional<Array>& out) {
  const Axis along(x, axis);
  const Seeding seeding(seed, offset);
  DrawnPositions drawn{along.length(), shape, replace, weights, x.device(), {}};
  checked_bytes(shape, DType::boolean);
  check_population(drawn, along);
  const ResultSpec spec{along.shape_with(shape), x.dtype(), x.device()};
  return produce(out, spec, {&x, weights ? &*weights : &x}, [&](const Array& result) {
    drawn.stream = seeding.take(drawn.draws());
    drawn.for_each_part([&](const Slab& slab, const Array& positions) {
      backend(x).gather(along.lines_of(x), positions, part_of(along.lines_of(result), slab));
    });
    latest_stream = drawn.stream;
  });
}

}  // namespace lx::ops
