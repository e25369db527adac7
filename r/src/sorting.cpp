// sort() and order(). The library sorts NaN as the largest value and a code as a number, so the
// missing elements end up side by side, and are then moved to where R wants them.
#include "array.h"
#include "elements.h"
#include "routines.h"

namespace longaxis {
namespace {

lx_dim_t count_before_missing(const Typed& x, bool decreasing, lx_dim_t missing) {
  if (!x.type.is_coded()) return decreasing ? 0 : size_of(x.handle) - missing;
  lx_array precedes = call(decreasing ? "greater" : "less", read_at_once(x), x.type.na_code);
  return item(call("sum", precedes)).as.integer;
}

/// `na_last` is one of R's logicals, and NA drops the missing elements.
lx_array arranged(const Typed& x, const char* kernel, bool decreasing, int na_last) {
  lx_array sorted = call(kernel, mirrored(x.handle), lx_none(), lx_bool(decreasing));
  const lx_dim_t missing = missing_count(x);
  if (missing == 0) return sorted;
  const lx_dim_t before = count_before_missing(x, decreasing, missing);
  const lx_dim_t after = size_of(sorted) - before - missing;
  if ((na_last == TRUE && after == 0) || (na_last == FALSE && before == 0)) return sorted;
  lx_array head = part_of(sorted, {{0}, {before}});
  lx_array absent = part_of(sorted, {{before}, {na_last == NA_LOGICAL ? 0 : missing}});
  lx_array tail = part_of(sorted, {{before + missing}, {after}});
  if (na_last == NA_LOGICAL && (before == 0 || after == 0)) return before == 0 ? tail : head;
  const lx_array parts[] = {absent, head, tail, absent};
  return call("concat", lx_arrays_value({parts + (na_last != FALSE), 3}));
}

}  // namespace

SEXP sort_elements(SEXP x, bool decreasing, SEXP na_last) {
  const Typed array = array_of(x, "x");
  return intermediate(scoped([&] {
    return to_r({arranged(array, "sort", decreasing, Rf_asLogical(na_last)), array.type});
  }));
}

SEXP order_by(SEXP keys, SEXP decreasing, SEXP na_last) {
  for (R_xlen_t i = 1; i < XLENGTH(keys); ++i) {
    if (Rf_xlength(VECTOR_ELT(keys, i)) != Rf_xlength(VECTOR_ELT(keys, 0))) {
      fail(LX_INVALID_ARGUMENT, "the keys differ in length");
    }
  }
  return intermediate(scoped([&] {
    lx_array positions = nullptr;
    // The sorts are stable, so the key that counts most goes last.
    for (R_xlen_t i = XLENGTH(keys) - 1; i >= 0; --i) {
      Typed key = as_operand(VECTOR_ELT(keys, i), "a key");
      if (positions) key.handle = call("take", mirrored(key.handle), positions);
      const bool is_falling = LOGICAL_ELT(decreasing, i % XLENGTH(decreasing));
      lx_array step = arranged(key, "argsort", is_falling, Rf_asLogical(na_last));
      positions = positions ? call("take", positions, step) : step;
    }
    return to_r({call("add", positions, lx_int(1), positions), Type(LX_INT64, RType::real)});
  }));
}

}  // namespace longaxis
