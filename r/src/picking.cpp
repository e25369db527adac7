// The parts of an array that selections name, for `[` and `[<-` alike.
#include <algorithm>
#include <cstdlib>
#include <optional>

#include "selections.h"

namespace longaxis {

using Kind = Selection::Kind;

namespace {

/// For a selection that is no run.
lx_array positions_of(const Selection& selection) {
  if (selection.kind == Kind::positions) return selection.array;
  if (selection.kind == Kind::mask)
    return reshaped(call("nonzero", selection.array), {selection.count});
  const Run& gap = selection.run;
  return call("delete", call("arange", lx_int(0), lx_int(selection.count + gap.count)),
              lx_range_value({gap.first, gap.first + gap.count, 1}));
}

}  // namespace

Dims Selections::scattered_axes(lx_array x) const {
  const Dims shape = shape_of(x);
  Dims axes;
  for (lx_dim_t axis = 0; axis < counts.count; ++axis) {
    if (items[axis].kind != Kind::run) axes.push_back(axis);
  }
  const auto share = [&](lx_dim_t axis) {
    return static_cast<double>(counts[axis]) / static_cast<double>(shape[axis] + 1);
  };
  std::sort(axes.begin(), axes.end(), [&](lx_dim_t a, lx_dim_t b) { return share(a) < share(b); });
  return axes;
}

lx_array Selections::within_runs(lx_array x) const {
  for (lx_dim_t axis = 0; axis < counts.count; ++axis) {
    if (items[axis].kind == Kind::run) x = slice_along(x, axis, items[axis].run);
  }
  return x;
}

Selection without_absent(const Selection& selection) {
  if (!selection.absent) return selection;
  lx_array present = call("logical_not", selection.absent);
  if (selection.kind == Kind::positions) {
    lx_array positions = call("mask_select", selection.array, present);
    return {Kind::positions, size_of(positions), {}, positions};
  }
  lx_array mask = call("copy", selection.array);
  call("mask_assign", mask, selection.array, present);
  return of_mask(mask);
}

void for_each_run(const Selection& selection, FunctionRef<void(const Run&, lx_dim_t)> visit) {
  const Run& run = selection.run;
  if (selection.kind == Kind::run) return visit(run, 0);
  visit({0, run.first}, 0);
  visit({run.first + run.count, selection.count - run.first}, run.first);
}

void for_each_piece(const Selection& selection, lx_array vector,
                    FunctionRef<void(lx_array, lx_array)> visit) {
  for_each_run(selection, [&](const Run& run, lx_dim_t start) {
    lx_array part = slice_along(vector, 0, {start, run.count});
    for_each_block(part, "subscript", [&](const Box& box) {
      const lx_dim_t first = run.first + box.starts[0] * run.step;
      visit(call("arange", lx_int(first), lx_int(first + box.counts[0] * run.step),
                 lx_int(run.step), Named{"device", lx_device_value(device_of(vector))}),
            part_of(part, box));
    });
  });
}

lx_array element_at(lx_array x, const Selections& selections) {
  const Dims shape = shape_of(x);
  Box box{shape, Dims::filled(shape.count, 1)};
  lx_dim_t flat = selections.items[0].run.first;
  for (lx_dim_t axis = 0; axis < shape.count; flat /= shape[axis++]) {
    box.starts[axis] =
        selections.counts.count == 1 ? flat % shape[axis] : selections.items[axis].run.first;
  }
  return part_of(x, box);
}

lx_array slice_along(lx_array x, lx_dim_t axis, const Run& run) {
  lx_subscript ranges[LX_MAX_RANK];
  std::fill_n(ranges, axis, lx_subscript{LX_SUBSCRIPT_RANGE, {LX_NONE, LX_NONE, 1}});
  const lx_dim_t stop = run.count == 0 ? run.first : run.last() + (run.step < 0 ? -1 : 1);
  ranges[axis] = {LX_SUBSCRIPT_RANGE, {run.first, stop < 0 ? LX_NONE : stop, run.step}};
  return call("slice", x, lx_subscripts_value({ranges, axis + 1}));
}

lx_array axis_first(lx_array x, lx_dim_t axis) {
  return axis == 0 ? x : call("moveaxis", x, Dims{axis}, Dims{0});
}

bool has_flat_view(lx_array x) {
  const Dims shape = shape_of(x);
  const Dims strides = strides_of(x);
  std::optional<lx_dim_t> expected;
  for (lx_dim_t axis = 0; axis < shape.count; ++axis) {
    if (shape[axis] == 1) continue;
    if (expected && strides[axis] != *expected) return shape.product() == 0;
    expected = strides[axis] * shape[axis];
  }
  return true;
}

lx_array picked(lx_array x, const Selection& selection, lx_dim_t axis) {
  if (selection.kind == Kind::mask && shape_of(x).count == 1) {
    return call("mask_select", x, selection.array);
  }
  // Only `take` defers. Its result is row-major, and is read fastest if it lies as the file does.
  const Dims strides = strides_of(x);
  const bool defers = strides.count > 1 && reads_stored(x);
  if (defers && std::abs(strides[0]) > std::abs(strides[strides.count - 1]))
    return call("take", x, positions_of(selection), lx_int(axis));
  const Named along{"axis", lx_int(-axis - 1)};
  if (defers || selection.kind == Kind::positions)
    return mirrored(call("take", mirrored(x), positions_of(selection), along));
  const Run& gap = selection.run;
  const lx_value left_out = selection.kind == Kind::gap
                                ? lx_range_value({gap.first, gap.first + gap.count, 1})
                                : lx_array_value(call("logical_not", selection.array));
  return mirrored(call("delete", mirrored(x), left_out, along));
}

}  // namespace longaxis
