// Moves elements in bulk between R vectors and arrays.
#include <cinttypes>

#include "routines.h"

namespace longaxis {
namespace {

lx_dim_t size_of(lx_array x) {
  lx_dim_t size = 0;
  check(lx_array_size(x, &size));
  return size;
}

lx_dim_t item_bytes_of(lx_array x) {
  lx_dtype dtype = LX_NO_DTYPE;
  lx_dim_t bytes = 0;
  check(lx_array_dtype(x, &dtype));
  check(lx_dtype_describe(dtype, nullptr, &bytes));
  return bytes;
}

lx_dtype stored_dtype(SEXP values) {
  switch (TYPEOF(values)) {
    case RAWSXP:
      return LX_UINT8;
    case LGLSXP:
    case INTSXP:
      return LX_INT32;
    case REALSXP:
      return Rf_inherits(values, "integer64") ? LX_INT64 : LX_FLOAT64;
    default:
      fail(LX_INVALID_ARGUMENT, "an array cannot hold %s values", Rf_type2char(TYPEOF(values)));
  }
}

/// By region, since asking for the vector's address would expand a range.
void copy_region(SEXP values, lx_dim_t offset, lx_dim_t count, void* to) {
  switch (TYPEOF(values)) {
    case RAWSXP:
      RAW_GET_REGION(values, offset, count, static_cast<Rbyte*>(to));
      break;
    case LGLSXP:
      LOGICAL_GET_REGION(values, offset, count, static_cast<int*>(to));
      break;
    case INTSXP:
      INTEGER_GET_REGION(values, offset, count, static_cast<int*>(to));
      break;
    default:
      REAL_GET_REGION(values, offset, count, static_cast<double*>(to));
  }
}

SEXP new_vector(lx_dtype dtype, lx_dim_t size) {
  if (dtype == LX_BOOL) return Rf_allocVector(LGLSXP, size);
  if (dtype == LX_UINT8) return Rf_allocVector(RAWSXP, size);
  return Rf_allocVector(dtype == LX_INT32 ? INTSXP : REALSXP, size);
}

void* address_of(SEXP vector) {
  if (TYPEOF(vector) == RAWSXP) return RAW(vector);
  if (TYPEOF(vector) == REALSXP) return REAL(vector);
  return TYPEOF(vector) == LGLSXP ? LOGICAL(vector) : INTEGER(vector);
}

/// Converts x straight into column-major memory, with no copy between.
lx_status convert_into(void* memory, lx_dtype dtype, lx_array x, lx_dims shape) {
  lx_dim_t strides[LX_MAX_RANK] = {1};
  for (lx_dim_t axis = 1; axis < shape.count; ++axis) {
    strides[axis] = strides[axis - 1] * shape.items[axis - 1];
  }
  lx_array target = nullptr;
  lx_status status =
      lx_wrap(memory, dtype, shape, strides, lx_cpu(), false, nullptr, nullptr, &target);
  if (status == LX_OK) status = lx_assign(target, {nullptr, 0}, lx_array_value(x), nullptr);
  lx_release(target);
  return status;
}

}  // namespace

SEXP from_vector(SEXP values, lx_dim_t offset, lx_dim_t count) {
  lx_empty_options options = lx_empty_defaults();
  options.dtype = stored_dtype(values);
  if (offset < 0 || count > XLENGTH(values) - offset) {
    fail(LX_OUT_OF_RANGE, "the vector has fewer elements than its length or dim says");
  }
  lx_array handle = nullptr;
  run([&] { return lx_empty({&count, 1}, &options, &handle); });
  SEXP x = PROTECT(from_array(handle));
  void* data = nullptr;
  check(lx_data(handle, &data));
  if (count > 0) copy_region(values, offset, count, data);
  UNPROTECT(1);
  return x;
}

SEXP to_vector(lx_array x, lx_dtype dtype) {
  PerAxis shape;
  check(lx_array_shape(x, shape.items, LX_MAX_RANK));
  SEXP vector = PROTECT(new_vector(dtype, size_of(x)));
  if (XLENGTH(vector) > 0) {
    void* memory = address_of(vector);
    const lx_dtype stored = dtype == LX_BOOL ? lx_dtype{LX_INT32} : dtype;
    run([&] { return convert_into(memory, stored, x, shape.written()); });
  }
  UNPROTECT(1);
  return vector;
}

SEXP read_bytes(lx_array x, lx_dim_t offset, lx_dim_t count) {
  if (count < 0 || count > size_of(x)) fail(LX_OUT_OF_RANGE, "count is more than x has");
  SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, count * item_bytes_of(x)));
  void* to = RAW(bytes);
  run([&] { return lx_read(x, LX_COLUMN_MAJOR, offset, count, to); });
  UNPROTECT(1);
  return bytes;
}

SEXP write_bytes(lx_array x, lx_dim_t offset, SEXP bytes) {
  const lx_dim_t item_bytes = item_bytes_of(x);
  if (TYPEOF(bytes) != RAWSXP || XLENGTH(bytes) % item_bytes != 0) {
    fail(LX_INVALID_ARGUMENT, "bytes must be a raw vector, with %" PRId64 " to an element",
         item_bytes);
  }
  const void* from = RAW(bytes);
  const lx_dim_t count = XLENGTH(bytes) / item_bytes;
  run([&] { return lx_write(x, LX_COLUMN_MAJOR, offset, count, from); });
  return R_NilValue;
}

}  // namespace longaxis
