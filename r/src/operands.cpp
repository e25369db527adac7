#include "operands.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>

#include "array.h"
#include "routines.h"

namespace longaxis {
namespace {

/// A whole number takes the narrowest dtype, so that it does not widen the result.
Typed operand_beside(SEXP value, lx_array model) {
  if (is_array(value)) return array_of(value, "an operand");
  if (is_plain_number(value) && XLENGTH(value) == 1 && !Rf_isArray(value)) {
    const lx_value number = to_value(value, "an operand");
    const RType r_type = TYPEOF(value) == INTSXP ? RType::integer : RType::real;
    const auto one = [&](lx_dtype dtype) {
      return Typed{call("full", Dims{1}, number, dtype, LX_ROW_MAJOR, device_of(model)),
                   Type(dtype, r_type)};
    };
    if (number.kind == LX_KIND_INT) {
      const lx_dtype narrow = narrowest_signed(std::fabs(number_at(value, 0)));
      return one(narrow == LX_NO_DTYPE ? lx_dtype{LX_INT64} : narrow);
    }
    if (r_type == RType::real) return one(LX_FLOAT64);
  }
  const Typed x = as_operand(value, "an operand");
  return {moved_to(x.handle, device_of(model)), x.type};
}

[[noreturn]] void refuse_shapes(const Dims& a, const Dims& b) {
  outside_scopes([&] {
    call_r("refuse_operands", {PROTECT(from_dims(a, "shape")), PROTECT(from_dims(b, "shape"))});
  });
  __builtin_unreachable();
}

/// x with the rank of `shape`, or null if it cannot stand for an array of that shape.
lx_array spread_over(lx_array x, const Dims& shape) {
  const Dims own = shape_of(x);
  const lx_dim_t size = own.product();
  if (own == shape || (size == 1 && own.count <= shape.count)) return x;
  Dims leading = Dims::filled(shape.count, 1);
  for (lx_dim_t axis = 0; axis < shape.count && size != 1; ++axis) {
    leading[axis] = shape[axis];
    const bool is_spanned = own.count == 1 ? leading.product() == size : own.count == axis + 1;
    if (!is_spanned) continue;
    const bool matches = own.count == 1 || std::equal(own.begin(), own.end(), shape.begin());
    return matches ? reshaped(x, leading) : nullptr;
  }
  if (size == 1) return reshaped(x, leading);
  if (own.count > 1 || (size > shape.product() && shape.product() > 0)) return nullptr;
  if (shape.product() % size != 0) {
    warn("longer object length is not a multiple of shorter object length");
  }
  return reshaped(recycled(x, shape.product()), shape);
}

Typed operated(const char* symbol, const Operands& operands) {
  constexpr std::pair<const char*, const char*> kernels[] = {
      {"+", "add"},           {"-", "subtract"},   {"*", "multiply"},       {"/", "divide"},
      {"^", "pow"},           {"%%", "remainder"}, {"%/%", "floor_divide"}, {"==", "equal"},
      {"!=", "not_equal"},    {"<", "less"},       {"<=", "less_equal"},    {">", "greater"},
      {">=", "greater_equal"}};
  for (const auto& [each, kernel] : kernels) {
    if (std::strcmp(each, symbol) != 0) continue;
    if (std::strchr("+-*/", *symbol)) return arithmetic(*symbol, kernel, operands);
    if (*symbol == '%') return whole_division(symbol, kernel, operands);
    return *symbol == '^' ? of_doubles(symbol, kernel, operands) : comparison(kernel, operands);
  }
  return logic(*symbol == '|', operands);
}

}  // namespace

Operands conformed(SEXP e1, SEXP e2) {
  lx_array model = to_array(is_array(e1) ? e1 : e2, "an operand");
  Typed a = operand_beside(e1, model);
  Typed b = operand_beside(e2, model);
  const Dims shapes[] = {shape_of(a.handle), shape_of(b.handle)};
  const auto weight = [](const Dims& shape) {
    const lx_dim_t size = shape.product();
    return std::tuple(size == 0, size != 1, shape.count, size);
  };
  const bool is_second_larger = weight(shapes[1]) > weight(shapes[0]);
  const Dims& shape = shapes[is_second_larger];
  lx_array& other = (is_second_larger ? a : b).handle;
  other = spread_over(other, shape);
  if (!other) refuse_shapes(shapes[0], shapes[1]);
  return {a, b, shape};
}

void check_wide_data(const Operands& operands) {
  for (const Typed& x : {operands.a, operands.b}) {
    if (x.type.r_type == RType::integer64) check_exact(x);
  }
}

// ---- Routines ----

bool is_operand(SEXP value) {
  const bool is_number =
      TYPEOF(value) == LGLSXP || TYPEOF(value) == INTSXP || TYPEOF(value) == REALSXP;
  SEXP classes = Rf_getAttrib(value, R_ClassSymbol);
  const bool has_other_class = Rf_length(classes) > Rf_inherits(value, "longaxis");
  return is_array(value) || (is_number && (!has_other_class || Rf_inherits(value, "integer64")));
}

SEXP operate(const char* symbol, SEXP e1, SEXP e2) {
  if (!is_operand(e1) || !is_operand(e2) || !(is_array(e1) || is_array(e2))) return R_NilValue;
  SEXP result = scoped([&] { return to_r(operated(symbol, conformed(e1, e2))); });
  PROTECT(intermediate(result));
  // As in base R, only arithmetic keeps the other attributes.
  for (SEXP operand : {e2, e1}) {
    (std::strchr("+-*/^%", *symbol) ? attributed_like : labelled_like)(result, operand);
  }
  UNPROTECT(1);
  return result;
}

SEXP parallel_extreme(const char* kernel, SEXP e1, SEXP e2, bool na_rm) {
  SEXP result = scoped([&] {
    const Operands operands = conformed(e1, e2);
    const Typed parts[] = {operands.a, operands.b};
    Type wanted = joined_type(parts, 2);
    if (wanted.dtype == LX_BOOL) wanted.dtype = LX_INT8;
    if (wanted.r_type == RType::logical) wanted.r_type = RType::integer;
    const bool has_na = any_missing(operands);
    return to_r(map_elements(operands, wanted, [&](const Operands& each) {
      lx_array a = converted(each.a, wanted, "an operand");
      lx_array b = converted(each.b, wanted, "an operand");
      lx_array values = call(kernel, a, b);
      if (!has_na) return values;
      values = call("where", missing_mask(each.a), na_rm ? b : a, values);
      return call("where", missing_mask(each.b), na_rm ? a : b, values);
    }));
  });
  return intermediate(result);
}

bool has_truth_value(SEXP test, bool value) {
  lx_array x = array_of(test, "test").handle;
  return any_block(x, "ifelse", [&](const Box& box) {
    return any_true(call("equal", part_of(x, box), lx_bool(value)));
  });
}

SEXP choose_elements(SEXP test, SEXP yes, SEXP no) {
  return intermediate(scoped([&] {
    Typed parts[] = {conformed(test, yes).b, conformed(test, no).b, array_of(test, "test")};
    Typed& truth = parts[2];
    const bool has_na = any_missing(truth);
    const Type type = joined_type(parts, has_na ? 3 : 2);
    return to_r(map_elements({parts, parts + 1, &truth}, shape_of(truth.handle), type, [&] {
      lx_array values =
          call("where", truth, converted(parts[0], type, "yes"), converted(parts[1], type, "no"));
      return has_na ? with_na(values, missing_mask(truth), type) : values;
    }));
  }));
}

SEXP recycle(SEXP x, lx_dim_t count) {
  SEXP source = resolved(x, "x");
  const Typed array = array_behind(source);
  return intermediate(
      scoped([&] { return to_r({recycled(array.handle, count), array.type}, source); }));
}

}  // namespace longaxis
