/* Runs Perl's signal handlers during a long call.
 *
 * Perl defers a signal until the current op ends, so the library's progress callback delivers it.
 * Neither die nor exit may jump through the library, whose threads are at work: each is caught,
 * cancels the call, and goes on its way once the call has returned.
 */
#define NO_XSLOCKS /* for XCPT_TRY_START */
#include "calls.h"

#include "errors.h"

/* exit frees the mortals before it can be caught. */
static AV* pin_mortals(pTHX) {
  AV* pinned = newAV();
  for (SSize_t i = PL_tmps_floor + 1; i <= PL_tmps_ix; ++i) {
    if (PL_tmps_stack[i]) av_push(pinned, SvREFCNT_inc(PL_tmps_stack[i]));
  }
  return pinned;
}

/* Returns what a handler died with, or NULL. */
static SV* run_handlers(pTHX) {
  ENTER;
  SAVETMPS;
  save_scalar(PL_errgv);
  /* Handlers run between statements, so any statement will do. */
  eval_sv(newSVpvs_flags("1; 1", SVs_TEMP), G_VOID | G_DISCARD);
  SV* error = ERRSV;
  SV* exception = SvROK(error) || SvTRUE(error) ? newSVsv(error) : NULL;
  FREETMPS;
  LEAVE;
  return exception;
}

/* A child that a handler forked has none of the call's threads. The library would wait for them
 * for ever, so here alone we do jump through it. */
static _Noreturn void abandon(pTHX_ lxp_call* call) {
  lxp_end(aTHX_ call, LX_OK);
  lxp_refuse(aTHX_ LX_CANCELLED,
             "a signal handler forked, and only the parent can finish the call");
}

static bool deliver_signals(void* context, const char* name, double fraction) {
  dTHX;
  PERL_UNUSED_ARG(name);
  PERL_UNUSED_ARG(fraction);
  if (!PL_sig_pending) return false;

  lxp_call* call = context;
  if (!call->pinned) call->pinned = pin_mortals(aTHX);
  const pid_t process = getpid();
  dXCPT;
  XCPT_TRY_START { call->exception = run_handlers(aTHX); }
  XCPT_TRY_END
  call->jump = rEtV;
  if (getpid() != process) abandon(aTHX_ call);
  return call->exception || call->jump;
}

void lxp_begin(pTHX_ lxp_call* call) {
  *call = (lxp_call){0};
  lxp_check(aTHX_ lx_progress(&call->outer_callback, &call->outer_context));
  lxp_check(aTHX_ lx_set_progress(deliver_signals, call));
}

void lxp_end(pTHX_ lxp_call* call, lx_status status) {
  const lx_status restored = lx_set_progress(call->outer_callback, call->outer_context);
  if (call->pinned) sv_2mortal((SV*)call->pinned);
  if (call->jump) JMPENV_JUMP(call->jump);
  if (call->exception) croak_sv(sv_2mortal(call->exception));
  if (status != LX_OK) lxp_fail(aTHX_ status, call->in_characters);
  lxp_check(aTHX_ restored);
}
