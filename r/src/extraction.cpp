// `[`, which copies what selections pick.
#include <algorithm>

#include "array.h"
#include "routines.h"
#include "selections.h"

namespace longaxis {
namespace {

using Kind = Selection::Kind;

lx_array extract_by_axis(lx_array x, const Selections& selections) {
  lx_array part = selections.within_runs(x);
  const Dims axes = selections.scattered_axes(part);
  for (const lx_dim_t axis : axes) part = picked(part, selections.items[axis], axis);
  if (axes.count > 0) return part;
  // A conversion to the same dtype is a copy that may be deferred.
  return reads_stored(part) ? call("astype", part, dtype_of(part))
                            : call("copy", part, LX_COLUMN_MAJOR);
}

lx_array extract_flat(lx_array x, const Selection& selection) {
  if (selection.kind == Kind::positions) return call("take", mirrored(x), selection.array);
  if (selection.kind == Kind::mask) {
    return call("mask_select", mirrored(x), mirrored(reshaped(selection.array, shape_of(x))));
  }
  lx_array result = call("empty", Dims{selection.count}, dtype_of(x), LX_ROW_MAJOR, device_of(x));
  for_each_piece(selection, result, [&](lx_array positions, lx_array block) {
    call("take", mirrored(x), positions, Named{"out", lx_array_value(block)});
  });
  return result;
}

Typed with_absent(Typed x, lx_array absent, lx_dim_t axis) {
  Dims along = Dims::filled(shape_of(x.handle).count, 1);
  along[axis] = size_of(absent);
  if (!may_be_missing(x.type)) {
    const Type coded = is_wide(x.type.dtype)             ? x.type.with_spare_code()
                       : x.type.r_type == RType::logical ? Type::logical(true)
                                                         : Type::in_r(x.type.r_type);
    x = {converted(x, coded, "x"), coded};
  }
  return {with_na(x.handle, reshaped(absent, along), x.type), x.type};
}

Typed extract(const Typed& x, const Selections& selections) {
  const bool is_flat = selections.counts.count == 1;
  Typed result{nullptr, x.type};
  if (!is_flat) {
    result.handle = extract_by_axis(x.handle, selections);
  } else if (has_flat_view(x.handle) || is_recorded(x.handle)) {
    result.handle = extract_by_axis(reshaped(x.handle, {size_of(x.handle)}), selections);
  } else {
    result.handle = extract_flat(x.handle, selections.items[0]);
  }
  for (lx_dim_t axis = 0; axis < selections.counts.count; ++axis) {
    if (lx_array absent = selections.items[axis].absent) result = with_absent(result, absent, axis);
  }
  return result;
}

SEXP dropped(Typed x, const Selections& selections) {
  Dims shape = selections.counts;
  shape.count = std::remove(shape.begin(), shape.end(), 1) - shape.begin();
  if (shape.count == 0 && !selections.are_positions) shape.push_back(1);
  if (shape.count != selections.counts.count) x.handle = reshaped(x.handle, shape);
  return to_r(x);
}

}  // namespace

SEXP extract_elements(SEXP x, SEXP subscripts, bool drop) {
  const Typed array = array_of(x, "x");
  Selections selections;
  SEXP result = scoped([&] {
    select(selections, subscripts, array);
    if (drop && selections.are_positions && !is_recorded(array.handle)) {
      return to_vector({element_at(array.handle, selections), array.type}, array.type.r_type);
    }
    const Typed elements = extract(array, selections);
    return drop && XLENGTH(subscripts) > 0 ? dropped(elements, selections) : to_r(elements);
  });
  if (is_array(result)) intermediate(result);
  PROTECT(result);
  if (!Rf_isNull(labels_of(x))) {
    SEXP counts = PROTECT(from_dims(selections.counts, "count"));
    result = call_r("with_picked_labels", {result, x, subscripts, counts});
    UNPROTECT(1);
  }
  UNPROTECT(1);
  return result;
}

}  // namespace longaxis
