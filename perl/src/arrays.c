/* Arrays as arguments. */
#include "arrays.h"

#include "entries.h"
#include "errors.h"
#include "inspection.h"
#include "objects.h"
#include "scalars.h"

lx_array lxp_to_array(pTHX_ SV* value, const char* name) {
  value = lxp_settle(aTHX_ value);
  lx_array x = lxp_find_array(aTHX_ value);
  if (!x) lxp_refuse_value(aTHX_ name, value, "an array");
  return x;
}

bool lxp_is_array(SV* value) {
  dTHX;
  value = lxp_settle(aTHX_ value);
  return lxp_find_array(aTHX_ value) != NULL;
}

void lxp_attach(SV* object, lx_array x) {
  dTHX;
  object = lxp_settle(aTHX_ object);
  if (!sv_isobject(object) || lxp_find_array(aTHX_ object)) {
    lxp_refuse_value(aTHX_ "the object", object, "a new one");
  }
  lx_array view = NULL;
  lxp_check(aTHX_ lx_detach(x, NULL, &view));
  lxp_give_handle(aTHX_ SvRV(object), view);
}

void lxp_set(lx_array x, lx_dims index, SV* value) {
  dTHX;
  const lx_value number = lxp_to_number(aTHX_ value, "value");
  lx_dtype dtype = LX_NO_DTYPE;
  lxp_check(aTHX_ lx_array_dtype(x, &dtype));
  if (lxp_may_be_rounded(number, dtype)) lxp_refuse_rounded(aTHX_ "value", number);
  lxp_check(aTHX_ lx_set(x, index, number));
}
