// Functions of doubles. Base R has rules of its own for NA, the infinities and the poles, so it is
// asked for those elements, and gives its warnings.
#include <cmath>

#include "array.h"
#include "operands.h"
#include "routines.h"

namespace longaxis {
namespace {

/// It may also say no where the sum overflows.
bool all_finite(lx_array x) { return std::isfinite(item(call("sum", x)).as.real); }

Operands as_doubles(Operands blocks) {
  blocks.a = {converted(blocks.a, doubles, "x"), doubles};
  blocks.b = blocks.is_pair ? Typed{converted(blocks.b, doubles, "x"), doubles} : blocks.a;
  return blocks;
}

lx_array computed(const char* kernel, const Operands& operands) {
  return operands.is_pair ? call(kernel, operands.a, operands.b) : call(kernel, operands.a);
}

bool all_finite(const Operands& operands) {
  return all_finite(operands.a.handle) && (!operands.is_pair || all_finite(operands.b.handle));
}

/// What the R function `name` gives for the elements that `mask` picks, as a vector. The
/// environment `warned` keeps the warnings of earlier blocks, which are not given again.
lx_array from_base_r(const char* name, const Operands& blocks, lx_array mask, SEXP warned) {
  const auto picked = [&](const Typed& x) {
    lx_array elements = call("mask_select", call("broadcast_to", x, blocks.shape), mask);
    return PROTECT(to_vector({elements, doubles}, RType::real));
  };
  SEXP a = picked(blocks.a);
  SEXP b = blocks.is_pair ? picked(blocks.b) : PROTECT(R_NilValue);
  SEXP function = Rf_install(name);
  SEXP values = nullptr;
  outside_scopes([&] { values = call_r("special_values", {function, a, b, warned}); });
  lx_array result = moved_to(from_vector(PROTECT(values), doubles, name).handle, device_of(mask));
  UNPROTECT(3);
  return result;
}

lx_array with_special_values(lx_array values, const char* name, const Operands& blocks,
                             SEXP warned) {
  if (all_finite(values) && all_finite(blocks)) return values;
  lx_array ordinary = call("isfinite", values);
  for (const Typed& x : {blocks.a, blocks.b}) {
    ordinary = call("logical_and", ordinary, call("isfinite", x));
  }
  lx_array special = call("logical_not", ordinary);
  lx_array patch = call("zeros_like", values);
  call("mask_assign", patch, special, from_base_r(name, blocks, special, warned));
  return call("where", special, patch, values);
}

}  // namespace

Typed of_doubles(const char* name, const char* kernel, const Operands& given) {
  if (given.is_pair) check_wide_data(given);
  Operands operands = given;
  for (Typed* x : {&operands.a, &operands.b}) {
    if (size_of(x->handle) == 1) *x = {converted(*x, doubles, "x"), doubles};
  }
  if (operands.a.type == doubles && operands.b.type == doubles && all_finite(operands)) {
    // It is read here and again by the user, and is too costly to compute twice.
    lx_array result = call("evaluate", computed(kernel, operands));
    if (all_finite(result)) return {result, doubles};
    remove_temporary(result);
    lx_release(result);
  }
  SEXP warned = PROTECT(R_NewEnv(R_EmptyEnv, FALSE, 0));
  const Typed result = map_blocks(operands, doubles, name, [&](const Operands& blocks) {
    const Operands numbers = as_doubles(blocks);
    return with_special_values(call("evaluate", computed(kernel, numbers)), name, numbers, warned);
  });
  UNPROTECT(1);
  return result;
}

// ---- Routines ----

SEXP math_function(const char* name, SEXP x) {
  const Operands operands(array_of(x, "x"));
  return intermediate(scoped([&] { return to_r(of_doubles(name, name, operands)); }));
}

SEXP map_doubles(const char* name, SEXP x) {
  const Typed array = array_of(x, "x");
  return intermediate(scoped([&] {
    if (array.type == doubles) return to_r({call(name, array), doubles});
    return to_r(map_elements(Operands(array), doubles, [&](const Operands& each) {
      return computed(name, as_doubles(each));
    }));
  }));
}

SEXP map_in_r(const char* name, SEXP x, SEXP compute) {
  const Operands operands(array_of(x, "x"));
  return scoped([&] {
    return to_r(map_blocks(operands, doubles, name, [&](const Operands& blocks) {
      SEXP expression = PROTECT(Rf_lang2(compute, PROTECT(to_vector(blocks.a, RType::real))));
      SEXP numbers = nullptr;
      outside_scopes([&] { numbers = Rf_eval(expression, R_BaseEnv); });
      lx_array values = from_vector(PROTECT(numbers), doubles, name).handle;
      UNPROTECT(3);
      return moved_to(reshaped(values, blocks.shape), device_of(blocks.a.handle));
    }));
  });
}

SEXP signs(SEXP x, SEXP r_type) {
  const Typed array = array_of(x, "x");
  const Type plain(LX_INT8, to_r_type(r_type));
  const Type type = array.type.is_coded() ? plain.with_spare_code() : plain;
  return intermediate(scoped([&] {
    return to_r(map_elements(Operands(array), type, [&](const Operands& each) {
      lx_array values = array.type.dtype == LX_BOOL ? each.a.handle : call("sign", each.a);
      return type.is_coded() ? with_na(values, missing_mask(each.a), type) : cast(values, LX_INT8);
    }));
  }));
}

}  // namespace longaxis
