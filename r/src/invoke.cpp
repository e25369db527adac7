#include "routines.h"

namespace longaxis {

SEXP invoke(const char* name, SEXP arguments) {
  if (TYPEOF(arguments) != VECSXP) fail(LX_INVALID_ARGUMENT, "arguments must be a list");
  const R_xlen_t count = XLENGTH(arguments);
  SEXP names = PROTECT(Rf_getAttrib(arguments, R_NamesSymbol));
  auto* given = temporary<lx_argument>(count);
  for (R_xlen_t i = 0; i < count; ++i) {
    const char* label = Rf_isNull(names) ? "" : CHAR(STRING_ELT(names, i));
    given[i] = {*label ? label : nullptr, to_value(VECTOR_ELT(arguments, i), *label ? label : "x")};
  }

  lx_arrays made{};
  run([&] { return lx_invoke_list(name, given, count, &made); });

  SEXP results = PROTECT(Rf_allocVector(VECSXP, made.count));
  for (R_xlen_t i = 0; i < made.count; ++i) SET_VECTOR_ELT(results, i, from_array(made.items[i]));
  lx_free_arrays(made);
  UNPROTECT(2);
  return results;
}

SEXP describe_device(lx_device device) {
  const char* name = nullptr;
  lx_dim_t total_bytes = 0;
  lx_dim_t free_bytes = 0;
  check(lx_device_describe(device, &name, &total_bytes, &free_bytes));
  const char* fields[] = {"name", "total_bytes", "free_bytes", ""};
  SEXP description = PROTECT(Rf_mkNamed(VECSXP, fields));
  SET_VECTOR_ELT(description, 0, Rf_mkString(name));
  SET_VECTOR_ELT(description, 1, from_dim(total_bytes, "memory"));
  SET_VECTOR_ELT(description, 2, from_dim(free_bytes, "free memory"));
  UNPROTECT(1);
  return description;
}

}  // namespace longaxis
