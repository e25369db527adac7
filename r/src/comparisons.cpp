// Comparisons and logic, which give NA where base R does.
#include "operands.h"

namespace longaxis {
namespace {

/// The library compares a 64-bit integer with a float in float64.
bool may_round_integers(const Operands& operands) {
  const auto rounds = [](const Typed& x, const Typed& other) {
    return is_wide(x.type.dtype) && is_float(other.type.dtype) && !lies_within(x, exact_limit);
  };
  return rounds(operands.a, operands.b) || rounds(operands.b, operands.a);
}

/// Rounding can only make a false tie. The float is then whole, so it is compared as an integer,
/// unless it is the power of two just past the dtype's range.
lx_array compared_exactly(const char* kernel, const Typed& a, const Typed& b) {
  const lx_dtype dtype = (is_wide(a.type.dtype) ? a : b).type.dtype;
  const auto is_past = [&](const Typed& x) {
    if (is_wide(x.type.dtype)) return filled(lx_bool(false), LX_BOOL, x.handle);
    return call("greater_equal", cast(x.handle, LX_FLOAT64), lx_float(traits_of(dtype).highest));
  };
  lx_array of_ties = call("where", call("logical_or", is_past(a), is_past(b)),
                          call(kernel, is_past(a), is_past(b)),
                          call(kernel, cast(a.handle, dtype), cast(b.handle, dtype)));
  return call("where", call("equal", a, b), of_ties, call(kernel, a, b));
}

}  // namespace

Typed comparison(const char* kernel, const Operands& operands) {
  const bool has_na = any_missing(operands);
  const bool may_round = may_round_integers(operands);
  const Type type = Type::logical(has_na);
  if (!has_na && !may_round) return {call(kernel, operands.a, operands.b), type};
  return map_elements(operands, type, [&](const Operands& each) {
    lx_array values =
        may_round ? compared_exactly(kernel, each.a, each.b) : call(kernel, each.a, each.b);
    return has_na ? with_na(values, either_missing(each), type) : values;
  });
}

/// One TRUE decides `|`, and one FALSE decides `&`, even beside an NA.
Typed logic(bool is_or, const Operands& operands) {
  if (!any_missing(operands)) {
    return {call(is_or ? "logical_or" : "logical_and", operands.a, operands.b), Type(LX_BOOL)};
  }
  const auto decides = [&](const Typed& x) {
    return call("logical_and", call(is_or ? "not_equal" : "equal", x, lx_bool(false)),
                call("logical_not", missing_mask(x)));
  };
  const Type type = Type::logical(true);
  return map_elements(operands, type, [&](const Operands& each) {
    lx_array decided = call("logical_or", decides(each.a), decides(each.b));
    lx_array undecided = call("logical_not", decided);
    return with_na(is_or ? decided : undecided,
                   call("logical_and", either_missing(each), undecided), type);
  });
}

}  // namespace longaxis
