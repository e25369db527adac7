#include "selections.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <optional>

#include "array.h"
#include "routines.h"

namespace longaxis {
namespace {

using Kind = Selection::Kind;

/// What a subscript runs along.
struct Axis {
  lx_array x;
  lx_dim_t extent;
  char name[16];
};

bool has_step(SEXP numbers, double first, double step) {
  // Below this length, it is quicker to look than to ask R whether it has kept only the ends.
  constexpr R_xlen_t long_vector = 4096;
  const R_xlen_t count = XLENGTH(numbers);
  if (count > long_vector && !DATAPTR_OR_NULL(numbers) &&
      Rf_asLogical(call_r("is_colon_range", {numbers}))) {
    return true;
  }
  for (R_xlen_t i = 0; i < count; ++i) {
    if (number_at(numbers, i) != first + static_cast<double>(i) * step) return false;
  }
  return true;
}

/// Of an lx_range, or of whole numbers with one step. It counts as the subscript does.
std::optional<Run> as_run(SEXP subscript, lx_dim_t extent) {
  if (Rf_inherits(subscript, "lx_range")) {
    const lx_dim_t step = to_dim(field(subscript, "by"), "by");
    const auto end = [&](const char* name, bool is_high) {
      return Rf_isNull(field(subscript, name)) ? (is_high ? extent : 1)
                                               : to_dim(field(subscript, name), name);
    };
    const lx_dim_t first = end("from", step < 0);
    const lx_dim_t reach = (end("to", step > 0) - first) * (step < 0 ? -1 : 1);
    return Run{first, reach < 0 || step == 0 ? 0 : reach / std::abs(step) + 1, step};
  }
  if (Rf_xlength(subscript) == 0) return Run();
  if (Rf_inherits(subscript, "integer64") && XLENGTH(subscript) == 1) {
    const lx_value number = to_value(subscript, "a subscript");
    if (number.kind == LX_KIND_INT) return Run{number.as.integer, 1};
  }
  if (!is_plain_number(subscript)) return std::nullopt;
  const R_xlen_t count = XLENGTH(subscript);
  const double first = number_at(subscript, 0);
  const double step = count > 1 ? number_at(subscript, 1) - first : 1;
  const bool are_whole =
      is_whole(first) && is_whole(step) && is_whole(number_at(subscript, count - 1));
  if (!are_whole || step == 0 || !has_step(subscript, first, step)) return std::nullopt;
  return Run{static_cast<lx_dim_t>(first), count, static_cast<lx_dim_t>(step)};
}

Selection of_run(Run run) {
  if (run.count < 2) run.step = 1;
  if (run.count == 0) run.first = 0;
  return {Kind::run, run.count, run};
}

/// Whether subscripts between these bounds leave positions out.
bool excludes(double lowest, double highest, const Axis& axis) {
  if (lowest < 0 && highest > 0) {
    fail(LX_INVALID_ARGUMENT, "a subscript mixes positive and negative numbers");
  }
  const double furthest = lowest < 0 ? lowest : highest;
  if (std::fabs(furthest) > static_cast<double>(axis.extent)) {
    fail(LX_OUT_OF_RANGE,
         "a subscript is out of bounds: it has %.0f, but %s has %" PRId64 " elements", furthest,
         axis.name, axis.extent);
  }
  return lowest < 0;
}

lx_array mask_of(bool value, const Axis& axis) {
  return call("full", Dims{axis.extent}, lx_bool(value), LX_BOOL, LX_ROW_MAJOR, device_of(axis.x));
}

Selection select_run(Run run, const Axis& axis) {
  if (run.count == 0) return of_run(run);
  const auto [lowest, highest] = std::minmax({run.first, run.last()});
  const bool is_exclusion =
      excludes(static_cast<double>(lowest), static_cast<double>(highest), axis);
  if (run.first == 0 || run.last() == 0) {
    run = {run.first == 0 ? run.step : run.first, run.count - 1, run.step};
  }
  if (!is_exclusion) return of_run({run.first - 1, run.count, run.step});
  const Run left_out{-std::max(run.first, run.last()) - 1, run.count,
                     run.count > 1 ? std::abs(run.step) : 1};
  const lx_dim_t kept = axis.extent - run.count;
  if (left_out.step > 1) {
    lx_array mask = mask_of(true, axis);
    assign(slice_along(mask, 0, left_out), lx_bool(false));
    return {Kind::mask, kept, {}, mask};
  }
  if (left_out.first == 0) return of_run({run.count, kept});
  if (left_out.first == kept) return of_run({0, kept});
  return {Kind::gap, kept, left_out};
}

Selection select_logical(Typed values, const Axis& axis) {
  const lx_dim_t size = size_of(values.handle);
  if (size > std::max<lx_dim_t>(1, axis.extent)) {
    fail(LX_OUT_OF_RANGE, "a logical subscript has %" PRId64 " elements, but %s has %" PRId64, size,
         axis.name, axis.extent);
  }
  if (size == 0 || axis.extent == 0) return of_run({});
  if (size < axis.extent) values.handle = recycled(values.handle, axis.extent);
  lx_array mask = cast(values.handle, LX_BOOL);
  if (!any_missing(values)) return of_mask(mask);
  lx_array absent = missing_mask(values);
  mask = call("logical_or", mask, absent);
  return of_mask(mask, call("mask_select", absent, mask));
}

Selection select_listed(const Typed& given, const Axis& axis) {
  if (size_of(given.handle) == 0) return of_run({});
  lx_array absent = any_missing(given) ? missing_mask(given) : nullptr;
  lx_array values = absent ? call("where", absent, lx_bool(true), given) : given.handle;
  const auto bound = [&](const char* kernel) {
    return std::trunc(item(cast(call(kernel, values), LX_FLOAT64)).as.real);
  };
  const double lowest = bound("min");
  const double highest = bound("max");
  const bool is_exclusion = excludes(lowest, highest, axis);
  values = cast(values, LX_INT64);
  if (lowest == 0 || highest == 0) {
    lx_array is_named = cast(values, LX_BOOL);
    values = call("mask_select", values, is_named);
    if (absent) absent = call("mask_select", absent, is_named);
  }
  if (!is_exclusion) {
    return {Kind::positions, size_of(values), {}, call("subtract", values, lx_int(1)), absent};
  }
  lx_array mask = mask_of(true, axis);
  call("scatter", mask, call("subtract", lx_int(-1), values), lx_bool(false));
  return of_mask(mask);
}

Selection select_along(SEXP subscript, const Axis& axis) {
  const bool is_flag =
      TYPEOF(subscript) == LGLSXP && !is_array(subscript) && XLENGTH(subscript) == 1;
  if (is_flag && LOGICAL_ELT(subscript, 0) == TRUE) return of_run({0, axis.extent});
  const bool is_number = is_plain_number(subscript) ||
                         (is_position(subscript) && !Rf_inherits(subscript, "integer64"));
  if (is_number && XLENGTH(subscript) == 1) {
    const double number = std::trunc(number_at(subscript, 0));
    if (is_whole(number)) return select_run({static_cast<lx_dim_t>(number), 1}, axis);
  }
  if (const auto run = as_run(subscript, axis.extent)) return select_run(*run, axis);
  if (!is_operand(subscript) && !Rf_isFactor(subscript)) {
    SEXP name = PROTECT(Rf_mkString("a subscript"));
    outside_scopes([&] { call_r("natural_dtype", {subscript, name}); });
    UNPROTECT(1);
  }
  Typed values = as_operand(subscript, "a subscript");
  // In x[x] <- value, x may yet give up its handle for a copy.
  if (is_tracked(values.handle) || values.handle == axis.x) values.handle = call("detach", values);
  values.handle = reshaped(moved_to(values.handle, device_of(axis.x)), {size_of(values.handle)});
  return values.type.r_type == RType::logical ? select_logical(values, axis)
                                              : select_listed(values, axis);
}

/// A matrix with a column for each axis names one element in each row.
bool is_index_matrix(SEXP subscript, const Dims& shape) {
  return shape.count > 1 && (TYPEOF(subscript) == INTSXP || TYPEOF(subscript) == REALSXP) &&
         Rf_isMatrix(subscript) && Rf_ncols(subscript) == shape.count;
}

}  // namespace

Selection of_mask(lx_array mask, lx_array absent) {
  return {Kind::mask, item(call("sum", mask)).as.integer, {}, mask, absent};
}

bool is_position(SEXP subscript) {
  if (Rf_xlength(subscript) != 1 || is_array(subscript) || Rf_isFactor(subscript)) return false;
  if (TYPEOF(subscript) != INTSXP && TYPEOF(subscript) != REALSXP) return false;
  const lx_value number = to_value(subscript, "a subscript");
  return number.kind == LX_KIND_INT ? number.as.integer >= 1 : number.as.real >= 1;
}

void select(Selections& selections, SEXP subscripts, const Typed& x) {
  const Dims shape = shape_of(x.handle);
  const R_xlen_t count = XLENGTH(subscripts);
  if (count > 1 && count != shape.count) {
    fail(LX_INVALID_ARGUMENT, "there are %td subscripts, but the array has %" PRId64 " axes", count,
         shape.count);
  }
  const auto add = [&](const Selection& selection, bool is_one_position) {
    selections.items[selections.counts.count] = selection;
    selections.counts.push_back(selection.count);
    selections.are_positions = selections.are_positions && is_one_position;
  };
  if (count == 0) {
    selections.are_positions = false;
    for (const lx_dim_t extent : shape) add(of_run({0, extent}), false);
  }
  for (R_xlen_t i = 0; i < count; ++i) {
    Axis axis{x.handle, count == 1 ? shape.product() : shape[i], "the array"};
    if (count > 1) std::snprintf(axis.name, sizeof axis.name, "axis %d", static_cast<int>(i + 1));
    SEXP subscript = VECTOR_ELT(subscripts, i);
    const bool is_matrix = count == 1 && is_index_matrix(subscript, shape);
    SEXP extents = PROTECT(is_matrix ? from_dims(shape, "shape") : R_NilValue);
    add(select_along(
            PROTECT(is_matrix ? call_r("flat_positions", {subscript, extents}) : subscript), axis),
        is_position(subscript));
    UNPROTECT(2);
  }
}

// ---- Routines ----

SEXP progression_of(SEXP positions, lx_dim_t extent) {
  const std::optional<Run> run = as_run(positions, extent);
  if (!run) return R_NilValue;
  return from_dims(
      Dims{run->count > 0 ? run->first : 1, run->count, run->count > 1 ? run->step : 1},
      "position");
}

}  // namespace longaxis
