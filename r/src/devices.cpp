#include "routines.h"

namespace longaxis {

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
