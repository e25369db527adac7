/* What a file says of its arrays. */
#include "members.h"

#include "dtypes.h"
#include "scalars.h"
#include "text.h"

static SV* new_extents(pTHX_ lx_dims dims) {
  if (dims.count == LX_NONE) return newSV(0);
  AV* extents = newAV();
  for (lx_dim_t axis = 0; axis < dims.count; ++axis) av_push(extents, newSViv(dims.items[axis]));
  return newRV_noinc((SV*)extents);
}

SV* lxp_from_member_info(pTHX_ const lx_member_info* info) {
  const lx_value code = info->missing.code;
  HV* facts = newHV();
  hv_stores(facts, "name", lxp_new_text(aTHX_ info->name));
  hv_stores(facts, "dtype", info->refusal ? newSV(0) : newSVpv(lxp_dtype_names[info->dtype], 0));
  hv_stores(facts, "shape", new_extents(aTHX_ info->shape));
  hv_stores(facts, "chunks", new_extents(aTHX_ info->chunks));
  hv_stores(facts, "missing",
            code.kind == LX_KIND_NONE ? newSV(0) : newSVsv(lxp_from_number(aTHX_ code)));
  hv_stores(facts, "refusal", info->refusal ? lxp_new_text(aTHX_ info->refusal) : newSV(0));
  return sv_2mortal(newRV_noinc((SV*)facts));
}
