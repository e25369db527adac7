#include <utility>

#include "grad/gradients.h"
#include "grad/rules.h"
#include "ops/support/axes.h"
#include "ops/support/replicas.h"
#include "ops/support/slabs.h"

namespace lx::grad {

using namespace ops;

namespace {

/// Undoes `replicate` from an array of `shape`, which has the rank of g, and elements.
Array summed_copies(const Array& g, const Dims& shape, Repeated repeated) {
  Dims unfolded;
  Dims copy_axes;
  const auto append = [&](int64_t extent, bool counts_copies) {
    if (extent == 1) return;
    if (counts_copies) copy_axes.push_back(unfolded.size());
    unfolded.push_back(extent);
  };
  for (int64_t axis = 0; axis < g.rank(); ++axis) {
    const int64_t copies = g.shape()[axis] / shape[axis];
    if (repeated == Repeated::whole) append(copies, true);
    append(shape[axis], false);
    if (repeated == Repeated::each) append(copies, true);
  }
  if (copy_axes.empty()) return g;
  const Array total =
      sum(reshape(g, unfolded, Order::row_major, false), copy_axes, g.dtype(), false, {}, {});
  return reshape(total, shape, Order::row_major, false);
}

/// Writes the sum of each run of g into `totals`, by way of float64. Gives the length of the runs.
int64_t sum_runs(const Array& g, const Array& counts, int64_t axis, const Array& totals) {
  const Array wide = zeros_like(totals, DType::float64, {}, {});
  const int64_t length =
      for_each_repeated(counts, g.shape()[axis], [&](Span at, const Array& runs) {
        const Array part = sliced(g, axis, at.first, at.end());
        const Array distinct = unrepeated(runs);
        const bool is_one_run = distinct.size() < runs.size();
        scatter_add(wide, distinct,
                    is_one_run ? sum(part, Dims{axis}, wide.dtype(), true, {}, {}) : part, axis,
                    false);
      });
  assign(totals, {}, wide);
  return length;
}

/// Undoes a repeat with a count for each position, a slab of the gradient at a time.
Array summed_runs(const Array& g, const Array& counts, int64_t axis) {
  const Dims shape = Axis(g, axis).shape_with(counts.shape());
  Array gradient = empty(shape, g.dtype(), Order::row_major, g.device());
  // Slabs go along the axis slowest, so each knows where in g its runs start.
  const Dims order = Dims{axis} + other_axes({axis}, g.rank());
  int64_t position = 0;
  Span runs{0, 0};
  for_each_slab(shape, order, slab_elements(g.device()), [&](const Slab& slab) {
    if (std::exchange(position, slab.start[axis]) != slab.start[axis]) runs.first = runs.end();
    Array rest = sliced(g, axis, runs.first, g.shape()[axis]);
    for (const int64_t other : order.from(1))
      rest = sliced(rest, other, {slab.start[other], 1, slab.shape[other]});
    runs.count =
        sum_runs(rest, sliced(counts, 0, {position, 1, slab.shape[axis]}), axis, slab.of(gradient));
  });
  return gradient;
}

/// Adds each element of the margin that follows `lines` to the one that it was a copy of.
void fold_margin(const Array& margin, int64_t axis, PadMode mode, const Array& lines) {
  if (margin.size() == 0) return;
  const Continuation pattern = continuation(mode, lines.shape()[axis]);
  const auto add_period = [&](const Array& values) {
    const int64_t count = values.shape()[axis];
    const int64_t turn = std::min(count, pattern.mirrored.count);
    const Array mirrored = sliced(lines, axis, {pattern.mirrored.end() - 1, -1, turn});
    const Array cycled = sliced(lines, axis, {pattern.cycled.first, 1, count - turn});
    add(mirrored, sliced(values, axis, 0, turn), mirrored);
    add(cycled, sliced(values, axis, turn, count), cycled);
  };
  const int64_t width = margin.shape()[axis];
  const int64_t whole = width - width % pattern.period();
  if (whole > 0) {
    add_period(summed_copies(sliced(margin, axis, 0, whole),
                             Axis(margin, axis).shape_with({pattern.period()}), Repeated::whole));
  }
  add_period(sliced(margin, axis, whole, width));
}

Array unpadded(const Array& g, const Dims& shape, const Dims& before, PadMode mode) {
  Array padded = g;
  bool is_ours = false;
  for (int64_t axis = 0; axis < g.rank(); ++axis) {
    const int64_t end = before[axis] + shape[axis];
    Array lines = sliced(padded, axis, before[axis], end);
    if (mode != PadMode::constant && g.shape()[axis] > shape[axis]) {
      if (!std::exchange(is_ours, true)) lines = astype(lines, g.dtype(), {});
      fold_margin(flip(sliced(padded, axis, 0, before[axis]), Dims{axis}), axis, mode,
                  flip(lines, Dims{axis}));
      fold_margin(sliced(padded, axis, end, g.shape()[axis]), axis, mode, lines);
    }
    padded = lines;
  }
  return padded;
}

}  // namespace

void rule(Step& step, const calls::Stack& call) {
  const int64_t axis = checked_axis(call.axis, call.result.shape());
  for (int64_t i = 0; i < std::ssize(call.arrays); ++i)
    step.wrt(call.arrays[i], [axis, i](const Array& g) { return picked(g, axis, i); });
}

void rule(Step& step, const calls::Roll& call) {
  // The size is a multiple of every period, and the lowest int64 has no negative.
  Dims back = call.shift;
  for (int64_t& shift : back) shift = -(shift % std::max<int64_t>(call.x.size(), 1));
  step.wrt(call.x, [back, axis = call.axis](const Array& g) { return roll(g, back, axis, {}); });
}

void rule(Step& step, const calls::Tile& call) {
  step.wrt(call.x, [x = ArrayMeta(call.x)](const Array& g) {
    if (g.size() == 0) return constant(0, x);
    return summed_copies(g, Dims::filled(g.rank() - x.shape.size(), 1) + x.shape, Repeated::whole);
  });
}

void rule(Step& step, const calls::Repeat& call) {
  const auto* given = std::get_if<Array>(&call.repeats);
  const auto counts = given && given->size() > 1 ? std::optional(step.keep(*given)) : std::nullopt;
  step.wrt(call.x,
           [counts, x = ArrayMeta(call.x), along = Axis(call.x, call.axis)](const Array& g) {
             if (g.size() == 0) return constant(0, x);
             const Array total =
                 counts ? summed_runs(g, **counts, along.first())
                        : summed_copies(g, along.shape_with({along.length()}), Repeated::each);
             return reshape(total, x.shape, Order::row_major, false);
           });
}

void rule(Step& step, const calls::Pad& call) {
  step.wrt(call.x,
           [shape = call.x.shape(), before = one_per_axis(call.before, "before", call.x.rank()),
            mode = call.mode](const Array& g) { return unpadded(g, shape, before, mode); });
}

}  // namespace lx::grad
