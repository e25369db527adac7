// Copies of a whole array, and of each of its elements.
#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/inspection.h"
#include "ops/support/output.h"
#include "ops/support/replicas.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

int64_t checked_repeats(const Scalar& repeats) {
  if (!is_integer(repeats.dtype()))
    fail(Status::invalid_argument, "repeats is ", repeats, ", but must be an integer");
  const auto count = static_cast<int64_t>(repeats.bits(DType::int64, "repeats"));
  check_counts({count}, "repeats");
  return count;
}

Array repeat_evenly(const Array& x, int64_t count, std::optional<int64_t> axis,
                    const std::optional<Array>& out) {
  const int64_t length = checked_extent(int128{Axis(x, axis).length()} * count);
  return produce(out, resized(x, axis, length), {&x}, [&](const Array& result) {
    if (axis) return replicate(x, Repeated::each, result);
    const Array source = x.rank() == 0 ? expand_dims(x, {0}) : x;
    Dims shape = source.shape();
    shape.back() *= count;
    replicate(source, Repeated::each, reshape(result, shape, Order::row_major, false));
  });
}

/// The sum of integers, none of which may be negative.
int64_t checked_total(const Array& repeats) {
  if (repeats.size() == 0) return 0;

  if (kind_of(repeats.dtype()) != Kind::unsigned_integer) checked_repeats(lowest_of(repeats));
  // The exact sum wraps at 2^64, which a rough one rules out.
  const bool may_wrap = integer_limits(repeats.dtype()).highest * repeats.size() > UINT64_MAX;
  if (may_wrap && total_of(repeats, DType::float64).real() > 0x1.8p63) checked_extent(UINT64_MAX);
  return checked_extent(total_of(repeats, DType::uint64).whole().value_or(0));
}

}  // namespace

Array tile(const Array& x, const Dims& repetitions, const std::optional<Array>& out) {
  check_counts(repetitions, "repetitions");
  const Array source = expand_dims(x, Dims::counting(0, repetitions.size() - x.rank()));
  const Dims counts = Dims::filled(x.rank() - repetitions.size(), 1) + repetitions;
  Dims shape = source.shape();
  for (int64_t axis = 0; axis < shape.size(); ++axis)
    shape[axis] = checked_extent(int128{shape[axis]} * counts[axis]);
  return produce(out, {shape, x.dtype(), x.device()}, {&x}, [&](const Array& result) {
    const WorkEstimate estimate(result.size());
    replicate(source, Repeated::whole, result);
  });
}

Array repeat(const Array& x, const Operand& repeats, std::optional<int64_t> axis,
             const std::optional<Array>& out) {
  const Axis along(x, axis);
  const auto* counts = std::get_if<Array>(&repeats);
  if (!counts) return repeat_evenly(x, checked_repeats(std::get<Scalar>(repeats)), axis, out);
  check_holds_integers(*counts, "repeats");
  if (counts->rank() <= 1 && counts->size() == 1)
    return repeat_evenly(x, checked_total(*counts), axis, out);
  if (counts->shape() != Dims{along.length()})
    fail(Status::invalid_argument, "repeats has shape ", counts->shape(), ", but ", along);

  const ResultSpec spec = resized(x, axis, checked_total(*counts));
  return produce(out, spec, {&x, counts}, [&](const Array& result) {
    const WorkEstimate estimate(result.size());
    for_each_slab_of_runs(*counts, spec.shape[along.first()], [&](const Runs& runs) {
      const Array part = sliced(result, along.first(), runs.positions.first, runs.positions.end());
      backend(x).repeat(along.lines_of(x), runs.first, runs.ends, along.lines_of(part));
    });
  });
}

}  // namespace lx::ops
