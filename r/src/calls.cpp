// How a call into the library lives with R's errors, interrupts and garbage collector.
#include <algorithm>
#include <chrono>
#include <csetjmp>
#include <cstdarg>
#include <cstdio>

#include "bridge.h"

namespace longaxis {
namespace {

using Clock = std::chrono::steady_clock;

lx_dim_t held_after_collecting = 0;

lx_dim_t bytes_held() {
  lx_dim_t live = 0;
  lx_dim_t spilled = 0;
  check(lx_live_bytes(&live));
  check(lx_spilled_bytes(&spilled));
  return live + spilled;
}

void collect() {
  R_gc();
  held_after_collecting = bytes_held();
}

/// R sees an array as one pointer, so its own heap gives it no reason to collect.
void collect_if_due() {
  constexpr lx_dim_t least_growth = lx_dim_t{1} << 30;
  const lx_dim_t held = bytes_held();
  lx_dim_t limit = 0;
  check(lx_memory_limit(&limit));
  held_after_collecting = std::min(held_after_collecting, held);
  const lx_dim_t allowed = std::min(std::max(least_growth, held_after_collecting / 2), limit / 8);
  if (held - held_after_collecting > allowed) collect();
}

struct Watch {
  SEXP unwinding;  // where R was going when an interrupt or an error came
  Clock::time_point start = Clock::now();
  const char* name = nullptr;
  double fraction = 0;
  bool interrupted = false;
};

SEXP attend_to_r(void* context) {
  const Watch& watch = *static_cast<Watch*>(context);
  R_CheckUserInterrupt();
  const std::chrono::duration<double> elapsed = Clock::now() - watch.start;
  SEXP call = PROTECT(Rf_lang4(Rf_install("show_progress"), R_NilValue, R_NilValue, R_NilValue));
  SETCADR(call, Rf_mkString(watch.name));
  SETCADDR(call, Rf_ScalarReal(watch.fraction));
  SETCADDDR(call, Rf_ScalarReal(elapsed.count()));
  evaluate(call);
  UNPROTECT(1);
  return R_NilValue;
}

/// R may not jump over the library's frames. Its jump is held here, and goes on once the call has
/// been cancelled, so tryCatch() and setTimeLimit() work as they do around any other code.
bool on_progress(void* context, const char* name, double fraction) {
  Watch& watch = *static_cast<Watch*>(context);
  watch.name = name;
  watch.fraction = fraction;
  std::jmp_buf here;
  if (setjmp(here) != 0) {
    watch.interrupted = true;
    return true;
  }
  const auto hold = [](void* target, Rboolean jumping) {
    if (jumping) std::longjmp(*static_cast<std::jmp_buf*>(target), 1);
  };
  R_UnwindProtect(attend_to_r, &watch, hold, &here, watch.unwinding);
  return false;
}

lx_status watched(lx_status (*action)(void*), void* context) {
  Watch watch{PROTECT(R_MakeUnwindCont())};
  lx_progress_callback outer = nullptr;
  void* outer_context = nullptr;
  check(lx_progress(&outer, &outer_context));
  check(lx_set_progress(on_progress, &watch));
  const lx_status status = action(context);
  check(lx_set_progress(outer, outer_context));
  if (watch.name) evaluate(Rf_lang1(Rf_install("hide_progress")));
  if (watch.interrupted) R_ContinueUnwind(watch.unwinding);
  UNPROTECT(1);
  return status;
}

[[noreturn]] void raise(lx_status status, const char* message) {
  SEXP call = PROTECT(Rf_lang3(Rf_install("raise"), R_NilValue, R_NilValue));
  SETCADR(call, Rf_mkString(lx_status_name(status)));
  SETCADDR(call, Rf_mkString(message));
  evaluate(call);
  __builtin_unreachable();
}

}  // namespace

SEXP package_namespace() {
  SEXP found = R_FindNamespace(PROTECT(Rf_mkString("longaxis")));
  UNPROTECT(1);
  return found;
}

SEXP evaluate(SEXP call) {
  PROTECT(call);
  SEXP result = Rf_eval(call, package_namespace());
  UNPROTECT(1);
  return result;
}

void fail(lx_status status, const char* format, ...) {
  char message[256];
  va_list values;
  va_start(values, format);
  std::vsnprintf(message, sizeof message, format, values);
  va_end(values);
  raise(status, message);
}

void check(lx_status status) {
  if (status != LX_OK) raise(status, lx_last_error());
}

void run(lx_status (*action)(void*), void* context) {
  collect_if_due();
  lx_status status = watched(action, context);
  // Dropped arrays may hold the memory or, if they were spilled, the disk.
  if (status == LX_OUT_OF_MEMORY || status == LX_IO_ERROR) {
    collect();
    status = watched(action, context);
  }
  check(status);
}

}  // namespace longaxis
