#include "invoke.h"

#include <algorithm>

#include "array.h"
#include "routines.h"

namespace longaxis {

lx_argument* to_arguments(SEXP list) {
  if (TYPEOF(list) != VECSXP) fail(LX_INVALID_ARGUMENT, "arguments must be a list");
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  auto* arguments = temporary<lx_argument>(XLENGTH(list));
  for (R_xlen_t i = 0; i < XLENGTH(list); ++i) {
    const char* label = Rf_isNull(names) ? "" : CHAR(STRING_ELT(names, i));
    arguments[i] = {*label ? label : nullptr, to_value(VECTOR_ELT(list, i), *label ? label : "x")};
  }
  return arguments;
}

lx_status try_to_invoke(const char* name, const lx_argument* arguments, R_xlen_t count,
                        lx_arrays& results) {
  lx_arrays made{};
  const lx_status status =
      try_to_run([&] { return lx_invoke_list(name, arguments, count, &made); });
  for (lx_dim_t i = 0; i < made.count; ++i) add_temporary(made.items[i]);
  auto* items = temporary<lx_array>(made.count);
  std::copy_n(made.items, made.count, items);
  results = {items, made.count};
  lx_free_arrays(made);
  return status;
}

SEXP source_of(lx_array result, SEXP arguments) {
  for (R_xlen_t i = 0; i < XLENGTH(arguments); ++i) {
    SEXP value = VECTOR_ELT(arguments, i);
    if (is_array(value) && share_storage(result, to_array(value, "x"))) return resolved(value, "x");
    SEXP within = TYPEOF(value) == VECSXP ? source_of(result, value) : R_NilValue;
    if (!Rf_isNull(within)) return within;
  }
  return R_NilValue;
}

// ---- Routines ----

SEXP invoke(const char* name, SEXP arguments) {
  const lx_argument* given = to_arguments(arguments);
  SEXP results = scoped([&] {
    lx_arrays made{};
    check(try_to_invoke(name, given, XLENGTH(arguments), made));
    SEXP list = PROTECT(Rf_allocVector(VECSXP, made.count));
    for (R_xlen_t i = 0; i < made.count; ++i) {
      lx_array x = made.items[i];
      SET_VECTOR_ELT(list, i, to_r({x, Type(dtype_of(x))}, source_of(x, arguments)));
    }
    UNPROTECT(1);
    return list;
  });
  for (R_xlen_t i = 0; i < XLENGTH(results); ++i) intermediate(VECTOR_ELT(results, i));
  return results;
}

SEXP invoke_once(const char* name, SEXP arguments, bool keeps_type) {
  const lx_argument* given = to_arguments(arguments);
  lx_array x = nullptr;
  run([&] { return lx_invoke(name, given, XLENGTH(arguments), &x, 1); });
  if (!x) return R_NilValue;
  const Type type = keeps_type ? array_of(VECTOR_ELT(arguments, 0), "x").type : Type(dtype_of(x));
  return intermediate(to_r({x, type}, source_of(x, arguments)));
}

}  // namespace longaxis
