#include <array>

#include "exec/progress.h"
#include "ops/axes.h"
#include "ops/checks.h"
#include "ops/inspection.h"
#include "ops/operands.h"
#include "ops/operators.h"
#include "ops/output.h"
#include "ops/replicas.h"

namespace lx::ops {
namespace {

ResultSpec laid_out_like(const Array& x, const Dims& shape) {
  return {shape, x.dtype(), x.device(), layout_like(std::array{&x})};
}

/// From 0 up to `length`, which is not 0.
int64_t wrapped(int128 shift, int64_t length) {
  return static_cast<int64_t>((shift % length + length) % length);
}

/// Shifts the first axes by `shifts`, each from 0 to its extent. For a flat shift they are its
/// digits, and what wraps around one axis carries into the one before.
void copy_rolled(const Array& x, const Dims& shifts, bool carries, const Array& target) {
  if (x.size() == 0) return;
  if (shifts.empty()) return backend(x).copy(x, target);
  const int64_t axis = shifts.size() - 1;
  const int64_t length = x.shape()[axis];
  const int64_t shift = shifts[axis];
  Dims rest = shifts.first(axis);
  copy_rolled(sliced(x, axis, 0, length - shift), rest, carries,
              sliced(target, axis, shift, length));
  if (carries && axis > 0) ++rest.back();
  copy_rolled(sliced(x, axis, length - shift, length), rest, carries,
              sliced(target, axis, 0, shift));
}

void copy_rolled_flat(const Array& x, int64_t shift, const Array& target) {
  const auto source_line = reshaped(x, {x.size()});
  const auto target_line = reshaped(target, {x.size()});
  if (source_line && target_line) return copy_rolled(*source_line, {shift}, false, *target_line);
  Dims digits = x.shape();
  for (int64_t axis = x.rank() - 1; axis >= 0; --axis) {
    digits[axis] = shift % x.shape()[axis];
    shift /= x.shape()[axis];
  }
  copy_rolled(x, digits, true, target);
}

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

/// Fills each line from position `length` on, by continuing what lies before.
void extend(const Array& lines, int64_t axis, int64_t length, PadMode mode) {
  const auto part = [&](int64_t first, int64_t count) {
    return sliced(lines, axis, first, first + count);
  };
  // Copies run fastest when they write forwards.
  const Dims backwards = lines.strides()[axis] < 0 ? Dims{axis} : Dims();
  int64_t filled = length;
  const auto append = [&](const Array& source, int64_t count) {
    replicate(flipped(source, backwards), Repeated::whole, flipped(part(filled, count), backwards));
    filled += count;
  };
  const auto left = [&] { return lines.shape()[axis] - filled; };
  if (left() == 0) return;

  const Continuation pattern = continuation(mode, length);
  const int64_t mirrored = std::min(pattern.mirrored.count, left());
  append(flipped(part(pattern.mirrored.end() - mirrored, mirrored), {axis}), mirrored);
  if (left() >= pattern.period())
    append(part(pattern.cycled.first, pattern.period()), left() - left() % pattern.period());
  append(part(pattern.cycled.first, left()), left());
}

}  // namespace

Array stack(const std::vector<Array>& arrays, int64_t axis, const std::optional<Array>& out) {
  std::vector<Array> layers;
  for (const Array& x : arrays) {
    if (x.shape() != arrays.front().shape()) {
      fail(Status::invalid_argument, "array ", layers.size(), " has shape ", x.shape(),
           ", but the first has shape ", arrays.front().shape());
    }
    layers.push_back(expand_dims(x, {axis}));
  }
  return concat(layers, axis, out);
}

Array roll(const Array& x, const Dims& shift, const std::optional<Dims>& axis,
           const std::optional<Array>& out) {
  Dims axes = axis.value_or(Dims());
  for (int64_t& each : axes) each = checked_axis(each, x.shape());
  const Dims given = one_per_axis(shift, "shift", axis ? axes.size() : 1);
  return produce(out, laid_out_like(x, x.shape()), {&x}, [&](const Array& result) {
    const WorkEstimate estimate(result.size());
    if (!axis) return copy_rolled_flat(x, wrapped(given[0], x.size()), result);
    Dims shifts = Dims::filled(x.rank(), 0);
    for (int64_t i = 0; i < axes.size(); ++i)
      shifts[axes[i]] = wrapped(int128{shifts[axes[i]]} + given[i], x.shape()[axes[i]]);
    copy_rolled(x, shifts, false, result);
  });
}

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
    for_each_repeated(*counts, spec.shape[along.first()], [&](Span part, const Array& sources) {
      const auto piece = [&](int64_t first, int64_t end) {
        return sliced(result, along.first(), first, end);
      };
      // Of a single run, only the first element needs to be looked up.
      const int64_t distinct = sources.strides()[0] == 0 ? 1 : part.count;
      const Array picks = piece(part.first, part.first + distinct);
      backend(x).gather(along.lines_of(x), sliced(sources, 0, 0, distinct), along.lines_of(picks));
      replicate(picks, Repeated::whole, piece(part.first + distinct, part.end()));
    });
  });
}

Array pad(const Array& x, const Dims& before, const std::optional<Dims>& after, PadMode mode,
          const Scalar& fill_value, const std::optional<Array>& out) {
  check_counts(before, "before");
  check_counts(after.value_or(before), "after");
  const Dims starts = one_per_axis(before, "before", x.rank());
  const Dims ends = one_per_axis(after.value_or(before), "after", x.rank());
  fill_value.bits(x.dtype(), "fill_value");  // refused before anything is written
  Dims shape = x.shape();
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    shape[axis] = checked_extent(int128{starts[axis]} + shape[axis] + ends[axis]);
    if (mode != PadMode::constant && x.shape()[axis] == 0 && shape[axis] > 0)
      fail(Status::invalid_argument, "mode needs elements to pad with, but ", Axis(x, axis));
  }

  return produce(out, laid_out_like(x, shape), {&x}, [&](const Array& result) {
    const WorkEstimate estimate(result.size());
    const auto inside = [&](const Dims& axes) {
      Array part = result;
      for (const int64_t axis : axes) part = sliced(part, axis, {starts[axis], 1, x.shape()[axis]});
      return part;
    };
    replicate(x, Repeated::whole, inside(Dims::counting(0, x.rank())));
    // The fastest axis comes first, so that later margins, which take in earlier ones, are long
    // runs.
    const Dims axes = result.axis_order();
    for (int64_t place = x.rank() - 1; place >= 0; --place) {
      const int64_t axis = axes[place];
      const int64_t length = x.shape()[axis];
      const Array lines = inside(axes.first(place));
      const int64_t end = starts[axis] + length;
      if (mode == PadMode::constant) {
        fill(sliced(lines, axis, 0, starts[axis]), fill_value);
        fill(sliced(lines, axis, end, shape[axis]), fill_value);
      } else {
        extend(flipped(sliced(lines, axis, 0, end), {axis}), axis, length, mode);
        extend(sliced(lines, axis, starts[axis], shape[axis]), axis, length, mode);
      }
    }
  });
}

}  // namespace lx::ops
