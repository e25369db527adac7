// c(), and the type that holds the elements of several arrays.
#include <algorithm>

#include "array.h"
#include "operands.h"
#include "routines.h"

namespace longaxis {

Type joined_type(const Typed* parts, R_xlen_t count) {
  const auto any = [&](auto test) { return std::any_of(parts, parts + count, test); };
  const auto any_has = [&](RType r_type) {
    return any([&](const Typed& part) { return part.type.r_type == r_type; });
  };
  if (!any([&](const Typed& part) { return !(part.type == parts->type); })) return parts->type;
  if (any_has(RType::integer64)) {
    const bool has_na = any([](const Typed& part) { return any_missing(part); });
    return has_na ? Type::in_r(RType::integer64) : Type(LX_INT64);
  }
  if (any_has(RType::real)) return Type(LX_FLOAT64);
  const bool is_coded = any([](const Typed& part) { return part.type.is_coded(); });
  if (!any_has(RType::integer)) return Type::logical(is_coded);
  return is_coded ? Type::in_r(RType::integer) : Type(LX_INT32);
}

// ---- Routines ----

SEXP join(SEXP values) {
  auto* parts = temporary<Typed>(XLENGTH(values));
  auto* flat_parts = temporary<lx_array>(XLENGTH(values));
  return intermediate(scoped([&] {
    R_xlen_t count = 0;
    lx_dim_t size = 0;
    for (R_xlen_t i = 0; i < XLENGTH(values); ++i) {
      if (Rf_isNull(VECTOR_ELT(values, i))) continue;
      Typed& part = parts[count++];
      part = as_operand(VECTOR_ELT(values, i), "an argument");
      part.handle = moved_to(part.handle, device_of(parts->handle));
      size += size_of(part.handle);
    }
    const Type type = joined_type(parts, count);
    if (std::any_of(parts, parts + count, [](const Typed& x) { return is_recorded(x.handle); })) {
      std::transform(parts, parts + count, flat_parts, [&](const Typed& part) {
        return mirrored(converted(part, type, "an argument"));
      });
      return to_r({call("concat", lx_arrays_value({flat_parts, count}), lx_none()), type});
    }
    lx_array result = call("empty", Dims{size}, type.dtype, LX_ROW_MAJOR, device_of(parts->handle));
    lx_dim_t start = 0;
    std::for_each(parts, parts + count, [&](const Typed& part) {
      in_scope([&] {
        lx_array place = part_of(result, {{start}, {size_of(part.handle)}});
        convert_into({reshaped(place, shape_of(part.handle)), type}, part, "an argument");
      });
      start += size_of(part.handle);
    });
    return to_r({result, type});
  }));
}

}  // namespace longaxis
