#include "missing.h"

#include <cmath>

#include "array.h"
#include "routines.h"

namespace longaxis {

lx_array nan_mask(const Typed& block) {
  lx_array mask = call("isnan", block);
  if (block.type.dtype != LX_FLOAT64 || !any_true(mask)) return mask;
  lx_array nans = moved_to(call("mask_select", block, mask), lx_cpu());
  lx_array flags = call("empty", shape_of(nans), LX_BOOL);
  void* from = nullptr;
  void* to = nullptr;
  check(lx_data(nans, &from));
  check(lx_data(flags, &to));
  for (lx_dim_t i = 0, count = size_of(nans); i < count; ++i) {
    static_cast<bool*>(to)[i] = R_IsNaN(static_cast<double*>(from)[i]);
  }
  call("mask_assign", mask, call("copy", mask), moved_to(flags, device_of(mask)));
  return mask;
}

lx_dim_t nan_count(const Typed& x) {
  lx_dim_t count = 0;
  for_each_block(x.handle, "is.nan", [&](const Box& box) {
    count += item(call("sum", nan_mask({part_of(x.handle, box), x.type}))).as.integer;
  });
  return count;
}

lx_array lines_with_missing(const Typed& x, const Dims& axes) {
  // A code usually lies beyond the data, and an extreme is found at the speed of memory, which is
  // twice that of making a mask and reducing it. A wrong guess would decode a stored array again.
  if (x.type.is_coded() && size_of(x.handle) > 0 && !reads_stored(x.handle)) {
    const lx_value code = x.type.na_code;
    const bool is_low = code.kind == LX_KIND_INT && code.as.integer < 0;
    lx_array extremes = call(is_low ? "min" : "max", x, axes);
    if (!any_true(call(is_low ? "less" : "greater", extremes, code))) {
      return call("equal", extremes, code);
    }
  }
  return call("any", missing_mask(read_at_once(x)), axes);
}

lx_array missing_mask(const Typed& x) {
  if (!x.type.is_coded()) return call("isnan", x);
  return call("equal", x, x.type.na_code);
}

bool any_missing(const Typed& x) {
  if (!may_be_missing(x.type) || size_of(x.handle) == 0) return false;
  // A sum goes through any layout at the speed of memory, and NaN is rare where no element is one.
  if (!x.type.is_coded() && !std::isnan(item(call("sum", x)).as.real)) return false;
  return any_block(x.handle, "is.na", [&](const Box& box) {
    return any_true(missing_mask({part_of(x.handle, box), x.type}));
  });
}

lx_dim_t missing_count(const Typed& x) {
  return may_be_missing(x.type) ? item(call("sum", missing_mask(read_at_once(x)))).as.integer : 0;
}

Named skipped(const Type& type, bool na_rm) {
  return {"skip", na_rm && is_float(type.dtype) ? lx_float(NAN) : type.na_code};
}

lx_array either_missing(const Operands& operands) {
  if (!may_be_missing(operands.a.type)) return missing_mask(operands.b);
  if (!may_be_missing(operands.b.type) || !operands.is_pair) return missing_mask(operands.a);
  return call("logical_or", missing_mask(operands.a), missing_mask(operands.b));
}

lx_array with_na(lx_array values, lx_array absent, const Type& type) {
  const lx_value na = type.is_coded() ? type.na_code : lx_float(NA_REAL);
  return call("where", absent, na, cast(values, type.dtype));
}

// ---- Routines ----

SEXP has_missing(SEXP x) {
  const Typed array = array_of(x, "x");
  return Rf_ScalarLogical(scoped([&] { return any_missing(array); }));
}

SEXP find_missing(SEXP x) {
  const Typed array = array_of(x, "x");
  return intermediate(scoped([&] { return to_r({missing_mask(array), Type(LX_BOOL)}); }));
}

SEXP find_nan(SEXP x) {
  const Typed array = array_of(x, "x");
  return intermediate(scoped([&] {
    return to_r(map_blocks(Operands(array), Type(LX_BOOL), "is.nan",
                           [](const Operands& block) { return nan_mask(block.a); }));
  }));
}

SEXP count_missing(SEXP x) {
  const Typed array = array_of(x, "x");
  return from_dim(scoped([&] { return missing_count(array); }), "count");
}

SEXP count_nan(SEXP x) { return from_dim(nan_count(array_of(x, "x")), "count"); }

SEXP lines_have_missing(SEXP x, lx_dims axes) {
  const Typed array = array_of(x, "x");
  return intermediate(
      scoped([&] { return to_r({lines_with_missing(array, axes), Type(LX_BOOL)}); }));
}

}  // namespace longaxis
