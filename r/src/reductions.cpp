// Sums, running sums and their kin, with NA where base R has it. A sum of integers is exact.
#include <cmath>
#include <cstring>

#include "array.h"
#include "operands.h"
#include "routines.h"

namespace longaxis {
namespace {

Type total_type(const Type& type) {
  if (is_float(type.dtype)) return doubles;
  return {type.dtype == LX_UINT64 ? LX_UINT64 : LX_INT64,
          type.r_type == RType::integer64 ? RType::integer64 : RType::real};
}

/// In base R an NA wins over a NaN, where the library reports the first.
lx_array with_true_na(lx_array value, const Typed& x) {
  if (x.type.dtype != LX_FLOAT64 || is_recorded(value) || !std::isnan(item(value).as.real))
    return value;
  return nan_count(x) < missing_count(x) ? filled(lx_float(NA_REAL), LX_FLOAT64, value) : value;
}

/// Runs `sum_as(dtype)`, and again in float64 if the first could have wrapped.
Typed exact_totals(const Typed& x, const char* name, FunctionRef<lx_array(lx_dtype)> sum_as) {
  const Typed totals{sum_as(total_type(x.type).dtype), total_type(x.type)};
  const DTypeTraits& traits = traits_of(x.type.dtype);
  const double greatest = std::fmax(-traits.lowest, traits.highest);
  if (!is_float(x.type.dtype) && greatest * static_cast<double>(size_of(x.handle)) >= 0x1p63 &&
      scoped([&] { return any_true(overflow_mask(totals.handle, sum_as(LX_FLOAT64))); })) {
    fail(LX_OVERFLOW, "%s: %s overflows", name, traits_of(totals.type.dtype).name);
  }
  return totals;
}

}  // namespace

SEXP reduce_lines(SEXP x, const char* kernel, SEXP axes, bool na_rm) {
  const Array& source = array_of(x, "x");
  const bool is_whole_array = Rf_isNull(axes);
  const lx_value lines = is_whole_array ? lx_none() : lx_dims_value(to_dims(axes, "axes"));
  const bool is_exact =
      std::strcmp(kernel, "sum") == 0 && (is_whole_array || is_wide(source.type.dtype));
  const bool is_sum_in_doubles = !is_exact && std::strcmp(kernel, "prod") != 0;
  SEXP result = scoped([&] {
    const Typed array =
        na_rm || !is_sum_in_doubles ? Typed{source.handle, source.type} : for_one_pass(source);
    const Named skip = skipped(array.type, na_rm);
    const auto reduce_as = [&](lx_dtype dtype) { return call(kernel, array, lines, dtype, skip); };
    Typed values =
        is_exact ? exact_totals(array, kernel, reduce_as) : Typed{reduce_as(LX_FLOAT64), doubles};
    if (!na_rm && array.type.is_coded() && any_missing(array)) {
      lx_array absent = is_whole_array ? filled(lx_bool(true), LX_BOOL, array.handle)
                                       : lines_with_missing(array, lines.as.dims);
      values.type = values.type.with_spare_code();
      values.handle = with_na(values.handle, absent, values.type);
    }
    if (is_whole_array && !na_rm && std::strcmp(kernel, "prod") == 0)
      values.handle = with_true_na(values.handle, array);
    return is_recorded(values.handle) ? to_r(values) : to_vector(values, values.type.r_type);
  });
  return is_array(result) ? intermediate(result) : result;
}

SEXP extreme(SEXP x, const char* kernel, bool na_rm) {
  const Typed array = array_of(x, "x");
  return scoped([&] {
    const auto nothing = [&] { return call("empty", Dims{0}, array.type.dtype); };
    const auto choose = [&] {
      if (size_of(array.handle) == 0) return nothing();
      lx_array value = call(kernel, array, skipped(array.type, na_rm));
      if (na_rm) return any_missing({value, array.type}) ? nothing() : value;
      if (array.type.is_coded()) {
        return any_missing(array) ? filled(array.type.na_code, array.type.dtype, value) : value;
      }
      return with_true_na(value, array);
    };
    return to_vector({choose(), array.type}, array.type.r_type);
  });
}

SEXP truth(SEXP x, const char* kernel, bool na_rm) {
  const Typed array = array_of(x, "x");
  return Rf_ScalarLogical(scoped([&]() -> int {
    const bool value = item(call(kernel, array, skipped(array.type, true))).as.integer != 0;
    const bool is_decided = value == (std::strcmp(kernel, "any") == 0);
    return is_decided || na_rm || !any_missing(array) ? value : NA_LOGICAL;
  }));
}

SEXP extreme_position(SEXP x, const char* kernel) {
  const Typed array = array_of(x, "x");
  const lx_dim_t place = scoped([&]() -> lx_dim_t {
    if (size_of(array.handle) == 0) return -1;
    return item(call(kernel, mirrored(array.handle), skipped(array.type, true))).as.integer;
  });
  return place < 0 ? Rf_allocVector(REALSXP, 0) : from_dim(place + 1, "position");
}

SEXP true_positions(SEXP x) {
  const Typed array = array_of(x, "x");
  if (array.type.r_type != RType::logical) {
    fail(LX_INVALID_ARGUMENT, "x must be logical, but has dtype %s",
         traits_of(array.type.dtype).name);
  }
  return scoped([&] {
    lx_array mask = array.handle;
    if (array.type.is_coded()) {
      mask = call("logical_and", mask, call("logical_not", missing_mask(array)));
    }
    lx_array positions = call("nonzero", reshaped(mask, {size_of(mask)}));
    check_room(size_of(positions), sizeof(double));
    return to_vector({call("add", positions, lx_int(1), positions), Type(LX_INT64)}, RType::real);
  });
}

SEXP running_totals(SEXP x) {
  const Typed array = array_of(x, "x");
  return intermediate(scoped([&] {
    lx_array flat = mirrored(array.handle);
    Typed totals = exact_totals(array, "cumsum", [&](lx_dtype dtype) {
      return call("cumsum", flat, lx_none(), dtype, Named{"skip", array.type.na_code});
    });
    if (array.type.is_coded() && any_missing(array)) {
      const lx_dim_t first =
          item(call("argmax", missing_mask(read_at_once({flat, array.type})))).as.integer;
      totals.type = totals.type.with_spare_code();
      assign(part_of(totals.handle, {{first}, {size_of(flat) - first}}), totals.type.na_code);
    }
    return to_r(totals);
  }));
}

}  // namespace longaxis
