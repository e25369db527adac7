// The variance of all of an array's elements, in doubles.
#include <cmath>

#include "array.h"
#include "elements.h"
#include "routines.h"

namespace longaxis {
namespace {

double real(lx_array x) { return item(x).as.real; }

bool is_finite(const Typed& x) {
  const Named skip = skipped(x.type, true);
  return std::isfinite(real(call("min", x, skip))) && std::isfinite(real(call("max", x, skip)));
}

}  // namespace

SEXP flat_variance(SEXP x, bool na_rm) {
  const Typed array = array_of(x, "x");
  SEXP result = scoped([&] {
    if (array.type.r_type == RType::integer64) check_exact(array);
    const lx_dim_t missing = missing_count(array);
    const auto variance_of = [&](lx_array values) {
      return call("var", values, Named{"correction", lx_int(1)},
                  missing > 0 ? skipped(array.type, na_rm) : Named{"skip", lx_none()});
    };
    if (is_recorded(array.handle)) {
      return to_r({variance_of(cast(array.handle, LX_FLOAT64)), doubles});
    }
    const lx_dim_t count = size_of(array.handle) - missing;
    if (count < 2 || (missing > 0 && !na_rm)) return Rf_ScalarReal(NA_REAL);
    // The library would round the variance of narrow floats to float32.
    const double value = real(variance_of(
        is_float(array.type.dtype) ? cast(read_at_once(array).handle, LX_FLOAT64) : array.handle));
    const bool has_overflowed = std::isnan(value) && is_finite(array);
    return Rf_ScalarReal(has_overflowed ? R_PosInf : value);
  });
  return is_array(result) ? intermediate(result) : result;
}

}  // namespace longaxis
