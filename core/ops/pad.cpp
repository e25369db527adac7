// x is copied into the result, whose margins are then filled one axis at a time.
#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/output.h"
#include "ops/support/replicas.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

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
