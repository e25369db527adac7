// `[<-`, which writes over what selections pick. Every check comes before the first write.
#include <algorithm>
#include <cinttypes>

#include "array.h"
#include "routines.h"
#include "selections.h"

namespace longaxis {
namespace {

using Kind = Selection::Kind;

/// Whether a value is one number that x holds as it is.
bool is_storable(SEXP value, const Type& type) {
  const bool is_logical = TYPEOF(value) == LGLSXP && !Rf_isObject(value);
  if ((!is_logical && !is_plain_number(value)) || XLENGTH(value) != 1) return false;
  if (type.dtype == LX_FLOAT64) return !is_logical || LOGICAL_ELT(value, 0) != NA_LOGICAL;
  if (is_logical != (type.r_type == RType::logical)) return false;
  if (is_logical) return LOGICAL_ELT(value, 0) != NA_LOGICAL;
  const double number = number_at(value, 0);
  if (is_float(type.dtype)) return type.dtype == LX_FLOAT32 && static_cast<float>(number) == number;
  const DTypeTraits& traits = traits_of(type.dtype);
  return is_whole(number) && traits.lowest <= number && number <= traits.highest &&
         !(type.is_coded() && static_cast<int64_t>(number) == type.na_code.as.integer);
}

/// The values with the shape of what they replace.
lx_array fitted_to(lx_array values, const Dims& counts) {
  const lx_dim_t size = size_of(values);
  Dims leading = Dims::filled(counts.count, 1);
  for (lx_dim_t axis = 0; axis < counts.count && leading.product() < size; ++axis) {
    leading[axis] = counts[axis];
  }
  if (leading.product() != size) return reshaped(recycled(values, counts.product()), counts);
  return call("broadcast_to", reshaped(values, leading), counts);
}

/// Values that are written piece by piece could lie in the array that they go into.
lx_array detached(lx_array values) {
  const Dims shape = shape_of(values);
  const Dims strides = strides_of(values);
  Box distinct{Dims::filled(shape.count, 0), shape};
  for (lx_dim_t axis = 0; axis < shape.count; ++axis) {
    if (strides[axis] == 0) distinct.counts[axis] = 1;
  }
  return call("broadcast_to", call("copy", part_of(values, distinct), LX_COLUMN_MAJOR), shape);
}

/// One axis can be written at a time, so the others are changed in a copy that is then put back.
void replace_scattered(lx_array x, const Selections& selections, lx_dims axes, lx_array values) {
  if (axes.count == 0) return assign(x, lx_array_value(values));
  const lx_dim_t axis = axes.items[0];
  const Selection& selection = selections.items[axis];
  if (axes.count > 1) {
    lx_array slab = picked(x, selection, axis);
    replace_scattered(slab, selections, {axes.items + 1, axes.count - 1}, values);
    values = slab;
  }
  if (selection.kind == Kind::positions) {
    call("scatter", mirrored(x), selection.array, mirrored(values), lx_int(-axis - 1));
  } else if (selection.kind == Kind::mask) {
    call("mask_assign", axis_first(x, axis), selection.array, axis_first(values, axis));
  } else {
    values = detached(values);
    for_each_run(selection, [&](const Run& run, lx_dim_t start) {
      assign(slice_along(x, axis, run),
             lx_array_value(slice_along(values, axis, {start, run.count})));
    });
  }
}

void replace_flat(lx_array x, const Selection& selection, lx_array values) {
  if (selection.kind == Kind::positions) {
    call("scatter", mirrored(x), selection.array, values);
  } else if (selection.kind == Kind::mask) {
    call("mask_assign", mirrored(x), mirrored(reshaped(selection.array, shape_of(x))), values);
  } else {
    for_each_piece(selection, detached(values), [&](lx_array positions, lx_array block) {
      call("scatter", mirrored(x), positions, block);
    });
  }
}

void replace(lx_array x, const Selections& selections, lx_array values) {
  values = fitted_to(values, selections.counts);
  if (selections.counts.count == 1) {
    if (!has_flat_view(x)) return replace_flat(x, selections.items[0], values);
    x = reshaped(x, {size_of(x)});
  }
  lx_array part = selections.within_runs(x);
  replace_scattered(part, selections, selections.scattered_axes(part), values);
}

/// Takes out the places where a subscript is NA, and says how many elements are left to replace.
lx_dim_t check_length(Selections& selections, R_xlen_t length) {
  for (lx_dim_t axis = 0; axis < selections.counts.count; ++axis) {
    Selection& selection = selections.items[axis];
    if (selection.absent && length != 1) {
      fail(LX_INVALID_ARGUMENT, "a subscript has NA, so value must be one number");
    }
    selection = without_absent(selection);
    selections.counts[axis] = selection.count;
  }
  const lx_dim_t count = selections.counts.product();
  if (count > 0 && (length == 0 || count % length != 0)) {
    fail(LX_INVALID_ARGUMENT,
         "value has %td elements, which does not divide the %" PRId64 " to replace", length, count);
  }
  return count;
}

}  // namespace

SEXP replace_elements(SEXP x, SEXP subscripts, SEXP value, SEXP caller) {
  Array& array = array_of(x, "x");
  return scoped([&] {
    Selections selections;
    select(selections, subscripts, array);
    if (check_length(selections, Rf_xlength(value)) == 0) return R_NilValue;
    SEXP values = R_NilValue;
    if (!is_storable(value, array.type)) {
      values = call_r("elements_if_held", {x, value, caller});
      if (Rf_isNull(values)) {
        SEXP wider = lasting(PROTECT(call_r("widened", {x, value})));
        const Typed target = array_of(wider, "x");
        const Typed operand = as_operand(value, "value");
        replace(target.handle, selections,
                moved_to(converted(operand, target.type, "value"), device_of(target.handle)));
        UNPROTECT(1);
        return wider;
      }
    }
    PROTECT(values);
    if (array.storage->holders != 1 || is_read_only(array.handle))
      call_r("make_writable", {x, caller});
    array.drop_r_copies();
    note_write(array);
    if (!Rf_isNull(values)) {
      replace(array.handle, selections, to_array(values, "value"));
    } else if (selections.are_positions) {
      assign(element_at(array.handle, selections), to_value(value, "value"));
    } else {
      replace(array.handle, selections,
              filled(to_value(value, "value"), array.type.dtype, array.handle));
    }
    UNPROTECT(1);
    return R_NilValue;
  });
}

}  // namespace longaxis
