/* Raises LongAxis::Error. */
#include "errors.h"

#include "inspection.h"
#include "objects.h"

enum { longest_quotation = 60 };

static _Noreturn void raise_error(pTHX_ lx_status status, SV* cause) {
  dSP;
  PUSHMARK(SP);
  EXTEND(SP, 3);
  mPUSHs(newSVpvs("LongAxis::Error"));
  mPUSHs(newSVpv(lx_status_name(status), 0));
  mPUSHs(cause);
  PUTBACK;
  call_method("new", G_SCALAR);
  SPAGAIN;
  croak_sv(POPs);
}

void lxp_fail(pTHX_ lx_status status, bool in_characters) {
  /* The message begins with the name of the C function, which the user may never have called. */
  const char* message = lx_last_error();
  const char* separator = strstr(message, ": ");
  SV* cause = newSVpv(separator ? separator + 2 : message, 0);
  if (in_characters) sv_utf8_decode(cause);
  raise_error(aTHX_ status, cause);
}

void lxp_check(pTHX_ lx_status status) {
  if (status != LX_OK) lxp_fail(aTHX_ status, false);
}

void lxp_refuse(pTHX_ lx_status status, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  SV* cause = vnewSVpvf(format, &arguments);
  va_end(arguments);
  raise_error(aTHX_ status, cause);
}

void lxp_refuse_value(pTHX_ const char* name, SV* given, const char* wanted) {
  const char* description = lxp_describe(aTHX_ given);
  lxp_refuse(aTHX_ LX_INVALID_ARGUMENT, "%s is %s, but must be %s", name, description, wanted);
}

static const char* describe_reference(pTHX_ SV* given) {
  if (lxp_find_array(aTHX_ given)) return "an array";
  if (lxp_find_list(given)) return "a list";
  const char* kind = sv_reftype(SvRV(given), TRUE);
  if (strEQ(kind, "LongAxis::Array")) return "a LongAxis::Array that LongAxis did not make";
  SV* text = sv_newmortal();
  sv_setpvf(text, sv_isobject(given) ? "an object of class %s" : "a reference to %s", kind);
  return SvPVX(text);
}

const char* lxp_describe(pTHX_ SV* given) {
  if (!SvOK(given)) return "undef";
  if (SvROK(given)) return describe_reference(aTHX_ given);
  U32 style = PERL_PV_PRETTY_ELLIPSES;
  if (SvPOK(given)) style |= PERL_PV_PRETTY_QUOTE;
  if (SvUTF8(given)) style |= PERL_PV_ESCAPE_UNI;
  STRLEN length = 0;
  const char* text = SvPV_nomg(given, length);
  return pv_pretty(newSVpvs_flags("", SVs_TEMP), text, length, longest_quotation, NULL, NULL,
                   style);
}

const char* lxp_item_name(pTHX_ const char* name, SSize_t position) {
  return SvPVX(sv_2mortal(newSVpvf("%s[%" IVdf "]", name, (IV)position)));
}
