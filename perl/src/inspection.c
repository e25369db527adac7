/* What kind of thing a Perl value is. */
#include "inspection.h"

SV* lxp_settle(pTHX_ SV* value) {
  if (!SvGMAGICAL(value) && !SvROK(value)) return value;
  return sv_mortalcopy_flags(value, SV_GMAGIC | SV_NOSTEAL);
}

bool lxp_is_text(pTHX_ SV* value) {
  return SvPOK(value) && !SvNIOK(value) && !looks_like_number(value);
}

AV* lxp_find_list(SV* value) {
  const bool is_list = SvROK(value) && SvTYPE(SvRV(value)) == SVt_PVAV && !SvAMAGIC(value);
  return is_list ? (AV*)SvRV(value) : NULL;
}

SV* lxp_item(pTHX_ AV* list, SSize_t position) {
  SV** item = av_fetch(list, position, FALSE);
  return item ? lxp_settle(aTHX_ item[0]) : &PL_sv_undef;
}
