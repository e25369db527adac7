// The views that R's generics give.
#include "array.h"
#include "routines.h"

namespace longaxis {

SEXP read_only_view(SEXP x, const char* name, lx_dims shape, SEXP axes) {
  SEXP source = resolved(x, "x");
  const Typed array = array_behind(source);
  return intermediate(scoped([&] {
    const lx_value order = Rf_isNull(axes) ? lx_none() : lx_dims_value(to_dims(axes, "axes"));
    return to_r({read_only(call(name, reshaped(array.handle, shape), order)), array.type}, source);
  }));
}

}  // namespace longaxis
