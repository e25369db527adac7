// The work of unique(), duplicated() and %in%. To base R, NA is one value and NaN another, while to
// the library no NaN equals anything.
#include "array.h"
#include "elements.h"
#include "routines.h"

namespace longaxis {
namespace {

/// Only a double past 2^53 can be taken for an integer that it is not.
void check_comparable(const Typed& integers, const Typed& floats) {
  if (!is_wide(integers.type.dtype) || !is_float(floats.type.dtype)) return;
  lx_array magnitudes = call("abs", cast(read_at_once(floats).handle, LX_FLOAT64));
  if (any_true(call("greater_equal", magnitudes, lx_int(exact_limit)))) check_exact(integers);
}

}  // namespace

/// unique_all would also give an index for every element, which may be eight times the size of x.
SEXP first_positions(SEXP x) {
  const Typed array = array_of(x, "x");
  return intermediate(scoped([&] {
    const lx_dim_t size = size_of(array.handle);
    const lx_device device = device_of(array.handle);
    lx_array flat =
        reshaped(is_tracked(array.handle) ? call("detach", array) : array.handle, {size});
    lx_array values = call("unique_values", flat);
    // Each NaN finds the place of the first, and one that is no NA takes the next.
    lx_array firsts =
        call("full", Dims{size_of(values) + 1}, lx_int(size), LX_INT64, LX_ROW_MAJOR, device);
    // Of two writes the last stays, so they go from the end.
    lx_array backward = call("flip", flat);
    for_each_block(backward, "unique", [&](const Box& box) {
      const Typed block{part_of(backward, box), array.type};
      const lx_dim_t last = size - 1 - box.starts[0];
      call(
          "scatter", firsts, call("add", call("searchsorted", values, block), nan_mask(block)),
          call("arange", lx_int(last), lx_int(last - box.counts[0]), lx_int(-1), LX_INT64, device));
    });
    lx_array found = call("mask_select", firsts, call("less", firsts, lx_int(size)));
    return to_r({call("sort", found), Type(LX_INT64, RType::real)});
  }));
}

SEXP membership(SEXP x, SEXP table) {
  const lx_device device = device_of(to_array(is_array(x) ? x : table, "x"));
  return scoped([&] {
    Typed wanted = as_operand(x, "x");
    Typed listed = as_operand(table, "table");
    for (Typed* each : {&wanted, &listed}) each->handle = moved_to(each->handle, device);
    check_comparable(wanted, listed);
    check_comparable(listed, wanted);
    const lx_dim_t missing = missing_count(listed);
    const lx_dim_t nans = missing > 0 ? nan_count(listed) : 0;
    if (missing > 0) {
      listed.handle = call("mask_select", listed, call("logical_not", missing_mask(listed)));
    }
    lx_array found = mirrored(call("isin", mirrored(wanted.handle), listed));
    if (any_missing(wanted)) {
      for_each_block(wanted.handle, "%in%", [&](const Box& box) {
        const Typed block{part_of(wanted.handle, box), wanted.type};
        lx_array part = part_of(found, box);
        lx_array matches =
            call("where", nan_mask(block), lx_bool(nans > 0), lx_bool(nans < missing));
        call("where", missing_mask(block), matches, part, part);
      });
    }
    return to_r({reshaped(found, {size_of(found)}), Type(LX_BOOL)});
  });
}

}  // namespace longaxis
