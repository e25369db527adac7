// The calls that read and set an array's missing-value code.
#include <longaxis.h>

#include "guard.h"
#include "handles.h"
#include "values.h"

using namespace lx;
using namespace lx::capi;

lx_status lx_array_missing(lx_array x, lx_missing* missing) {
  return guarded("array_missing",
                 [&] { required(missing, "missing") = from_missing(lookup(x, "x").missing); });
}

lx_status lx_with_missing(lx_array x, lx_missing missing, lx_array* result) {
  return guarded("with_missing", [&] {
    lx_array& place = required(result, "result");
    Array coded = lookup(x, "x");
    coded.missing = to_missing(missing, coded.dtype());
    place = new_handle(coded);
  });
}
