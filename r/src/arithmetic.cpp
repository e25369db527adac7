// Arithmetic in the narrowest dtype that holds every value which base R could give.
#include <algorithm>
#include <climits>
#include <cmath>

#include "operands.h"

namespace longaxis {
namespace {

bool either_has(const Operands& operands, RType r_type) {
  return operands.a.type.r_type == r_type || operands.b.type.r_type == r_type;
}

bool either_is_float(const Operands& operands) {
  return is_float(operands.a.type.dtype) || is_float(operands.b.type.dtype);
}

bool either_is_coded(const Operands& operands) {
  return operands.a.type.is_coded() || operands.b.type.is_coded();
}

Type wide_type(const Operands& operands) {
  const bool is_unsigned = operands.a.type.dtype == LX_UINT64 || operands.b.type.dtype == LX_UINT64;
  return Type(is_unsigned ? LX_UINT64 : LX_INT64);
}

/// The furthest from 0 that a sum, a difference or a product of the two dtypes can be.
double greatest_magnitude(char symbol, const DTypeTraits& a, const DTypeTraits& b) {
  double greatest = 0;
  for (const double x : {a.lowest, a.highest}) {
    for (const double y : {b.lowest, b.highest}) {
      greatest = std::max(greatest, std::fabs(symbol == '*'   ? x * y
                                              : symbol == '+' ? x + y
                                                              : x - y));
    }
  }
  return greatest;
}

/// The library widens one operand to the other's dtype as it goes, so the smaller is cast.
lx_array computed_as(lx_dtype dtype, const char* kernel, const Operands& operands) {
  lx_array a = operands.a.handle;
  lx_array b = operands.b.handle;
  if (is_wide(dtype)) return call(kernel, cast(a, dtype), cast(b, dtype));
  if (dtype_of(a) != dtype && dtype_of(b) != dtype) {
    lx_array& smaller = size_of(a) < size_of(b) ? a : b;
    smaller = cast(smaller, dtype);
  }
  return call(kernel, a, b);
}

/// A NaN spreads by itself, and keeps the bits that tell it from NA.
lx_array coded_mask(const Operands& operands) {
  if (!operands.a.type.is_coded()) return missing_mask(operands.b);
  return operands.b.type.is_coded() ? either_missing(operands) : missing_mask(operands.a);
}

Typed unchecked(const char* kernel, const Operands& operands, const Type& type) {
  if (either_is_coded(operands)) {
    const Type coded = type.with_spare_code();
    return map_elements(operands, coded, [&](const Operands& each) {
      lx_array values = computed_as(type.dtype, kernel, each);
      return with_na(values, coded_mask(each), coded);
    });
  }
  const auto needs_no_copy = [&](const Typed& x) {
    return x.type.dtype == type.dtype || size_of(x.handle) == 1;
  };
  if (needs_no_copy(operands.a) || needs_no_copy(operands.b)) {
    return {computed_as(type.dtype, kernel, operands), type};
  }
  return map_elements(operands, type,
                      [&](const Operands& each) { return computed_as(type.dtype, kernel, each); });
}

/// Past R's integers the result is NA, with a warning, as in base R. Past 64 bits it is an error.
Typed checked(const char* kernel, const Operands& operands, const Type& type) {
  const Type coded = type.with_spare_code();
  bool overflowed = false;
  Typed result = map_elements(operands, coded, [&](const Operands& each) {
    lx_array values = computed_as(type.dtype, kernel, each);
    lx_array overflow = overflow_mask(values, computed_as(LX_FLOAT64, kernel, each));
    lx_array absent = either_is_coded(each) ? coded_mask(each) : nullptr;
    if (absent) overflow = call("logical_and", overflow, call("logical_not", absent));
    if (any_true(overflow)) {
      if (is_wide(type.dtype)) {
        fail(LX_OVERFLOW, "%s: %s overflows", kernel, traits_of(type.dtype).name);
      }
      overflowed = true;
      values = with_na(values, overflow, coded);
    }
    return absent ? with_na(values, absent, coded) : values;
  });
  if (overflowed) warn("NAs produced by integer overflow");
  if (!overflowed && !either_is_coded(operands)) result.type = type;
  return result;
}

/// The lowest value over -1 wraps to itself.
void check_quotients(lx_array quotients, const Operands& operands, lx_array absent) {
  lx_array wrong = call("logical_not", absent);
  for (lx_array x : {quotients, operands.a.handle, operands.b.handle}) {
    wrong = call("logical_and", wrong, call("less", x, lx_int(0)));
  }
  if (any_true(wrong)) {
    fail(LX_OVERFLOW, "%%/%%: %s overflows", traits_of(dtype_of(quotients)).name);
  }
}

}  // namespace

Typed arithmetic(char symbol, const char* kernel, const Operands& operands) {
  if (symbol == '/') return unchecked(kernel, operands, doubles);
  if (either_is_float(operands)) {
    check_wide_data(operands);
    return unchecked(kernel, operands, doubles);
  }
  if (either_has(operands, RType::integer64)) return checked(kernel, operands, wide_type(operands));
  const lx_dtype narrow = narrowest_signed(greatest_magnitude(
      symbol, traits_of(operands.a.type.dtype), traits_of(operands.b.type.dtype)));
  const RType r_type = either_has(operands, RType::real) ? RType::real : RType::integer;
  if (narrow != LX_NO_DTYPE) return unchecked(kernel, operands, Type(narrow, r_type));
  return r_type == RType::real ? unchecked(kernel, operands, doubles)
                               : checked(kernel, operands, Type(LX_INT32));
}

Typed whole_division(const char* symbol, const char* kernel, const Operands& operands) {
  const bool is_64_bit = either_has(operands, RType::integer64) && !either_is_float(operands);
  if (either_has(operands, RType::real) && !is_64_bit) return of_doubles(symbol, kernel, operands);
  // Of integers, a divisor of 0 gives NA.
  const bool has_na = any_missing(operands) || item(call("all", operands.b)).as.integer == 0;
  const Type plain = is_64_bit ? wide_type(operands) : Type(LX_INT32);
  const Type type = has_na ? plain.with_spare_code() : plain;
  return map_elements(operands, type, [&](const Operands& each) {
    lx_array values =
        call(kernel, converted(each.a, type, "an operand"), converted(each.b, type, "an operand"));
    lx_array absent = call("logical_not", each.b);
    if (either_is_coded(each)) absent = call("logical_or", absent, coded_mask(each));
    if (symbol[1] == '/') check_quotients(values, each, absent);
    return has_na ? with_na(values, absent, type) : values;
  });
}

lx_array overflow_mask(lx_array values, lx_array estimates) {
  if (!is_wide(dtype_of(values))) return call("greater", call("abs", estimates), lx_int(INT_MAX));
  return call("greater", call("abs", call("subtract", estimates, values)), lx_float(0x1p63));
}

}  // namespace longaxis
