/* A LongAxis::Array is a blessed scalar whose handle lies in magic, where Perl code can neither
 * forge nor copy it. Unlike DESTROY, magic is told of every copy that a new thread makes. */
#include "objects.h"

/* A second handle to the same elements, or NULL. It is not tracked, since as a recorded view it
 * would be an input that earlier results do not depend on, and get zeros from grad. */
static lx_array share(lx_array x) {
  lx_array view = NULL;
  return lx_detach(x, NULL, &view) == LX_OK ? view : NULL;
}

static int on_free(pTHX_ SV* referent, MAGIC* magic) {
  PERL_UNUSED_CONTEXT;
  PERL_UNUSED_ARG(referent);
  lx_release((lx_array)magic->mg_ptr);
  return 0;
}

static int on_new_thread(pTHX_ MAGIC* magic, CLONE_PARAMS* parameters) {
  PERL_UNUSED_CONTEXT;
  PERL_UNUSED_ARG(parameters);
  magic->mg_ptr = (char*)share((lx_array)magic->mg_ptr);
  return 0;
}

/* Keeps `local` from giving the handle a second owner. */
static int on_local(pTHX_ SV* stand_in, MAGIC* magic) {
  PERL_UNUSED_CONTEXT;
  PERL_UNUSED_ARG(stand_in);
  PERL_UNUSED_ARG(magic);
  return 0;
}

static const MGVTBL owner = {.svt_free = on_free, .svt_dup = on_new_thread, .svt_local = on_local};

void lxp_give_handle(pTHX_ SV* referent, lx_array handle) {
  MAGIC* magic = sv_magicext(referent, NULL, PERL_MAGIC_ext, &owner, (const char*)handle, 0);
  magic->mg_flags |= MGf_DUP | MGf_LOCAL;
}

SV* lxp_new_object(pTHX_ lx_array handle) {
  SV* referent = newSV_type(SVt_PVMG);
  lxp_give_handle(aTHX_ referent, handle);
  return sv_bless(sv_2mortal(newRV_noinc(referent)), gv_stashpvs("LongAxis::Array", GV_ADD));
}

lx_array lxp_find_array(pTHX_ SV* value) {
  if (!SvROK(value) || SvTYPE(SvRV(value)) < SVt_PVMG) return NULL;
  const MAGIC* magic = mg_findext(SvRV(value), PERL_MAGIC_ext, &owner);
  return magic ? (lx_array)magic->mg_ptr : NULL;
}
