/* Elements as packed strings. */
#include "calls.h"
#include "entries.h"
#include "errors.h"
#include "scratch.h"
#include "text.h"

static lx_dim_t item_bytes_of(pTHX_ lx_array x) {
  lx_dtype dtype = LX_NO_DTYPE;
  lx_dim_t item_bytes = 0;
  lxp_check(aTHX_ lx_array_dtype(x, &dtype));
  lxp_check(aTHX_ lx_dtype_describe(dtype, NULL, &item_bytes));
  return item_bytes;
}

SV* lxp_bytes(SV* packed) {
  dTHX;
  SV* bytes = lxp_to_string(aTHX_ packed, "the packed string");
  if (!sv_utf8_downgrade(bytes, TRUE)) {
    lxp_refuse(aTHX_ LX_INVALID_ARGUMENT,
               "the packed string has a wide character, but must hold only bytes");
  }
  return bytes;
}

SV* lxp_read(lx_array x, lx_order order, lx_dim_t offset, lx_dim_t count) {
  dTHX;
  lx_dim_t size = 0;
  lx_dim_t limit = 0;
  lxp_check(aTHX_ lx_array_size(x, &size));
  lxp_check(aTHX_ lx_memory_limit(&limit));
  /* The library refuses any other count before it writes. */
  const lx_dim_t length = count >= 0 && count <= size ? count * item_bytes_of(aTHX_ x) : 0;
  SV* packed = NULL;
  if (length <= limit) packed = lxp_new_string(aTHX_ length);
  if (!packed) {
    lxp_refuse(aTHX_ LX_OUT_OF_MEMORY,
               "there is no room for a string of %" IVdf " bytes; the memory limit is %" IVdf,
               (IV)length, (IV)limit);
  }
  lxp_call call;
  lxp_begin(aTHX_ &call);
  lxp_end(aTHX_ &call, lx_read(x, order, offset, count, SvPVX(packed)));
  return packed;
}

void lxp_write(lx_array x, lx_order order, lx_dim_t offset, lx_dim_t count, SV* packed) {
  dTHX;
  SV* bytes = lxp_bytes(packed);
  const lx_dim_t available = (lx_dim_t)SvCUR(bytes) / item_bytes_of(aTHX_ x);
  if (count > available) {
    lxp_refuse(aTHX_ LX_OUT_OF_RANGE,
               "count is %" IVdf ", but the packed string holds %" IVdf " elements", (IV)count,
               (IV)available);
  }
  lxp_call call;
  lxp_begin(aTHX_ &call);
  lxp_end(aTHX_ &call, lx_write(x, order, offset, count, SvPVX(bytes)));
}
