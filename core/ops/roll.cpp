// A roll is a copy in boxes: two for each axis that is shifted.
#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/output.h"
#include "ops/support/replicas.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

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

}  // namespace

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

}  // namespace lx::ops
