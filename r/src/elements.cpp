#include "elements.h"

#include <cinttypes>
#include <climits>
#include <cstdio>

#include "array.h"
#include "routines.h"

namespace longaxis {
namespace {

/// Fails with the first element that `mask` picks, if there is one.
void refuse_any(lx_array x, lx_array mask, const char* name, const char* reason) {
  if (!any_true(mask)) return;
  lx_array culprit = call("take", mirrored(x), call("argmax", mirrored(mask)), lx_none());
  const char* text = nullptr;
  check(lx_array_text(culprit, &text));
  const lx_value value = item(culprit);
  char digits[32];
  std::snprintf(digits, sizeof digits, "%.15g", value.as.real);
  fail(LX_OVERFLOW, "%s has %s, %s", name, value.kind == LX_KIND_FLOAT ? digits : text, reason);
}

bool holds_all_of(lx_dtype dtype, lx_dtype other) {
  return traits_of(dtype).lowest <= traits_of(other).lowest &&
         traits_of(other).highest <= traits_of(dtype).highest;
}

lx_array cast_exactly(lx_array x, lx_dtype dtype, const char* name) {
  const lx_dtype source = dtype_of(x);
  lx_array values = cast(x, dtype);
  if (is_float(dtype) || holds_all_of(dtype, source)) return values;
  char reason[32];
  std::snprintf(reason, sizeof reason, "which %s cannot hold", traits_of(dtype).name);
  refuse_any(x, call("not_equal", values, x), name, reason);
  if (is_wide(dtype) && is_float(source)) {
    lx_array magnitudes = call("abs", cast(x, LX_FLOAT64));
    refuse_any(x, call("greater_equal", magnitudes, lx_int(exact_limit)), name,
               "and a double past 2^53 may have been rounded; use bit64::as.integer64()");
  }
  return values;
}

/// Whether a number of one type could be taken for the NA of another, against the user's will.
bool may_collide(const Type& from, const Type& to) {
  if (!to.is_coded() || to.code_is_given || to.r_type == RType::logical) return false;
  const auto code = static_cast<double>(to.na_code.as.integer);
  const bool is_same_code = from.is_coded() && from.na_code.as.integer == to.na_code.as.integer;
  return !is_same_code && (is_wide(to.dtype) || (traits_of(from.dtype).lowest <= code &&
                                                 code <= traits_of(from.dtype).highest));
}

Type type_in_r(SEXP values, const char* name) {
  switch (TYPEOF(values)) {
    case RAWSXP:
      return Type(LX_UINT8);
    case LGLSXP:
      return Type::in_r(RType::logical);
    case INTSXP:
      return Type::in_r(RType::integer);
    case REALSXP:
      return Type::in_r(Rf_inherits(values, "integer64") ? RType::integer64 : RType::real);
    default:
      fail(LX_INVALID_ARGUMENT, "%s has type %s, which an array cannot hold", name,
           Rf_type2char(TYPEOF(values)));
  }
}

/// By region, since asking for the vector's address would expand a range.
Typed region_of(SEXP values, const Type& type, lx_dim_t offset, lx_dim_t count) {
  lx_array region = call("empty", Dims{count}, type.dtype);
  void* to = nullptr;
  check(lx_data(region, &to));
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
  return {region, type};
}

/// R's memory as an array. It lasts as long as the scope.
lx_array wrapped(void* memory, lx_dtype dtype, const Dims& shape) {
  Dims strides = Dims::filled(shape.count, 1);
  for (lx_dim_t axis = 1; axis < shape.count; ++axis) {
    strides[axis] = strides[axis - 1] * shape[axis - 1];
  }
  lx_array x = nullptr;
  check(lx_wrap(memory, dtype, shape, strides.items, lx_cpu(), false, nullptr, nullptr, &x));
  return add_temporary(x);
}

void check_readable(const Typed& x, RType r_type) {
  if (r_type == RType::real) check_exact(x);
  if (r_type == RType::integer64 && !lies_within(x, INT64_MAX)) {
    fail(LX_OVERFLOW,
         "x has a value beyond the range of integer64; lx_read_bytes() gives its bits");
  }
  if (r_type == RType::integer && !lies_within(x, INT_MAX)) {
    fail(LX_OVERFLOW,
         "x has a value beyond R's integers; use as.numeric() or "
         "bit64::as.integer64()");
  }
}

}  // namespace

lx_array converted(const Typed& x, const Type& type, const char* name) {
  if (x.type == type || (is_float(type.dtype) && !x.type.is_coded())) {
    return cast(x.handle, type.dtype);
  }
  lx_array absent = may_be_missing(x.type) ? missing_mask(x) : nullptr;
  if (absent && is_float(type.dtype)) return with_na(x.handle, absent, type);
  if (absent && !type.is_coded()) {
    if (any_missing(x)) {
      fail(LX_INVALID_ARGUMENT,
           "%s has NA, which %s cannot hold without a missing-value code; see ?lx_na_code", name,
           traits_of(type.dtype).name);
    }
    absent = nullptr;
  }
  lx_array numbers = absent ? call("where", absent, lx_bool(false), x) : x.handle;
  lx_array values = cast(cast_exactly(numbers, type.limiting_dtype(), name), type.dtype);
  if (may_collide(x.type, type)) {
    lx_array collides = missing_mask({values, type});
    if (absent) collides = call("logical_and", collides, call("logical_not", absent));
    refuse_any(values, collides, name, "which is this array's code for NA; see ?lx_na_code");
  }
  return absent ? with_na(values, absent, type) : values;
}

void convert_into(const Typed& target, const Typed& x, const char* name) {
  assign(target.handle, lx_array_value(converted(read_at_once(x), target.type, name)));
}

bool lies_within(const Typed& x, int64_t limit) {
  const DTypeTraits& traits = traits_of(x.type.dtype);
  const auto bound = static_cast<double>(limit);
  if (size_of(x.handle) == 0 || (-bound < traits.lowest && traits.highest < bound)) return true;
  const auto passes = [&](const char* extreme, const char* comparison, int64_t end) {
    const Typed value{call(extreme, x, Named{"skip", x.type.na_code}), x.type};
    return any_true(call(comparison, value, lx_int(end))) && !any_missing(value);
  };
  return !passes("max", "greater", limit) && !passes("min", "less", -limit);
}

void check_exact(const Typed& x) {
  if (is_wide(x.type.dtype) && !lies_within(x, exact_limit - 1)) {
    fail(LX_OVERFLOW,
         "x has an integer past 2^53, which a double may not hold; use bit64::as.integer64()");
  }
}

Typed from_vector(SEXP values, const Type& type, const char* name) {
  const Type stored = type_in_r(values, name);
  SEXP dim = Rf_getAttrib(values, R_DimSymbol);
  const Dims flat_shape{XLENGTH(values)};
  lx_array flat = call("empty", flat_shape, type.dtype);
  for_each_block(flat, "as_longaxis", [&](const Box& box) {
    const Typed block = region_of(values, stored, box.starts[0], box.counts[0]);
    assign(part_of(flat, box), lx_array_value(converted(block, type, name)));
  });
  return {Rf_isNull(dim) ? flat : reshaped(flat, to_dims(dim, "dim")), type};
}

Typed as_operand(SEXP value, const char* name) {
  if (is_array(value)) return array_of(value, name);
  Typed x = from_vector(value, type_in_r(value, name), name);
  const bool has_na = x.type.is_coded() && any_missing(x);
  if (x.type.r_type == RType::logical) {
    const Type narrow = Type::logical(has_na);
    return map_elements(Operands(x), narrow,
                        [&](const Operands& each) { return converted(each.a, narrow, name); });
  }
  return has_na ? x : Typed{x.handle, Type(x.type.dtype)};
}

void read_into(void* memory, const Typed& x, RType r_type) {
  if (size_of(x.handle) == 0) return;
  check_readable(x, r_type);
  const Type type = Type::in_r(r_type);
  lx_array source = is_tracked(x.handle) ? call("detach", x) : x.handle;
  lx_array target = wrapped(memory, type.dtype, shape_of(source));
  const bool needs_truth = r_type == RType::logical && x.type.dtype != LX_BOOL;
  if (x.type.is_coded() || needs_truth) {
    const Typed elements = read_at_once({source, x.type});
    source = needs_truth ? cast(elements.handle, LX_BOOL) : elements.handle;
    if (may_be_missing(x.type)) source = with_na(source, missing_mask(elements), type);
  }
  assign(target, lx_array_value(moved_to(source, lx_cpu())));
}

SEXP to_vector(const Typed& x, RType r_type) {
  // R's integers lack -2^31, which is their NA.
  if (r_type == RType::integer && x.type.dtype == LX_INT32 && !lies_within(x, INT_MAX)) {
    r_type = RType::real;
  }
  // The result of most reductions, which needs no array around the vector.
  if (r_type == RType::real && x.type.dtype == LX_FLOAT64 && size_of(x.handle) == 1) {
    return Rf_ScalarReal(item(x.handle).as.real);
  }
  const bool is_real = r_type == RType::real || r_type == RType::integer64;
  const SEXPTYPE kind = is_real ? REALSXP : r_type == RType::logical ? LGLSXP : INTSXP;
  SEXP vector = PROTECT(Rf_allocVector(kind, size_of(x.handle)));
  read_into(is_real ? static_cast<void*>(REAL(vector)) : INTEGER(vector), x, r_type);
  if (r_type == RType::integer64) Rf_classgets(vector, PROTECT(Rf_mkString("integer64")));
  UNPROTECT(r_type == RType::integer64 ? 2 : 1);
  return vector;
}

// ---- Routines ----

SEXP convert(SEXP x, SEXP type, const char* name) {
  const Type wanted = to_type(type);
  return intermediate(scoped([&] {
    if (!is_array(x)) return to_r(from_vector(x, wanted, name));
    return to_r(map_elements(Operands(array_of(x, name)), wanted, [&](const Operands& each) {
      return converted(each.a, wanted, name);
    }));
  }));
}

SEXP make_operand(SEXP value, const char* name) {
  return intermediate(scoped([&] { return to_r(as_operand(value, name)); }));
}

SEXP read_values(SEXP x, SEXP r_type) {
  const Typed array = array_of(x, "x");
  const RType wanted = Rf_isNull(r_type) ? array.type.r_type : to_r_type(r_type);
  return scoped([&] { return to_vector(array, wanted); });
}

SEXP refuse_rounding(SEXP x) {
  const Typed array = array_of(x, "x");
  in_scope([&] { check_exact(array); });
  return R_NilValue;
}

SEXP read_bytes(lx_array x, lx_dim_t offset, lx_dim_t count) {
  if (count < 0 || count > size_of(x)) fail(LX_OUT_OF_RANGE, "count is more than x has");
  SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, count * traits_of(dtype_of(x)).bytes));
  void* to = RAW(bytes);
  run([&] { return lx_read(x, LX_COLUMN_MAJOR, offset, count, to); });
  UNPROTECT(1);
  return bytes;
}

SEXP write_bytes(SEXP x, lx_dim_t offset, SEXP bytes) {
  Array& array = array_of(x, "x");
  const lx_dim_t item_bytes = traits_of(array.type.dtype).bytes;
  if (TYPEOF(bytes) != RAWSXP || XLENGTH(bytes) % item_bytes != 0) {
    fail(LX_INVALID_ARGUMENT, "bytes must be a raw vector, with %" PRId64 " to an element",
         item_bytes);
  }
  const void* from = RAW(bytes);
  const lx_dim_t count = XLENGTH(bytes) / item_bytes;
  note_write(array);
  run([&] { return lx_write(array.handle, LX_COLUMN_MAJOR, offset, count, from); });
  return R_NilValue;
}

}  // namespace longaxis
