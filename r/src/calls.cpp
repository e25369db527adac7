// How a call into the library lives with R's errors, interrupts and garbage collector.
#include <algorithm>
#include <chrono>
#include <csetjmp>
#include <cstdarg>
#include <cstdio>
#include <utility>

#include "library.h"
#include "routines.h"

namespace longaxis {
namespace {

using Clock = std::chrono::steady_clock;

SEXP package = nullptr;
/// Where R was going when an interrupt or an error came.
SEXP unwinding = nullptr;

lx_dim_t held_after_collecting = 0;
bool may_collect = true;

lx_dim_t bytes_held() {
  lx_dim_t live = 0;
  lx_dim_t spilled = 0;
  check(lx_live_bytes(&live));
  check(lx_spilled_bytes(&spilled));
  return live + spilled;
}

struct Watch {
  Clock::time_point start = Clock::now();
  const char* name = nullptr;
  double fraction = 0;
  bool interrupted = false;
};

SEXP attend_to_r(void* context) {
  const Watch& watch = *static_cast<Watch*>(context);
  const std::chrono::duration<double> elapsed = Clock::now() - watch.start;
  show_progress(watch.name, watch.fraction, elapsed.count());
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
  R_UnwindProtect(attend_to_r, &watch, hold, &here, unwinding);
  return false;
}

lx_status watched(FunctionRef<lx_status()> action) {
  Watch watch;
  lx_progress_callback outer = nullptr;
  void* outer_context = nullptr;
  check(lx_progress(&outer, &outer_context));
  check(lx_set_progress(on_progress, &watch));
  const lx_status status = action();
  check(lx_set_progress(outer, outer_context));
  if (watch.name) hide_progress();
  if (watch.interrupted) R_ContinueUnwind(unwinding);
  return status;
}

[[noreturn]] void raise(lx_status status, const char* message) {
  outside_scopes([&] {
    call_r("raise", {PROTECT(Rf_mkString(lx_status_name(status))), PROTECT(Rf_mkString(message))});
  });
  __builtin_unreachable();
}

}  // namespace

SEXP prepare_calls(SEXP name_space) {
  R_PreserveObject(package = name_space);
  R_PreserveObject(unwinding = R_MakeUnwindCont());
  return R_NilValue;
}

SEXP package_namespace() { return package; }

SEXP call_r(const char* name, std::initializer_list<SEXP> arguments) {
  SEXP call = PROTECT(Rf_lcons(Rf_install(name), R_NilValue));
  SEXP last = call;
  for (SEXP argument : arguments) {
    // A user's value, or a stored one, may be code.
    const bool is_data = TYPEOF(argument) != LANGSXP && TYPEOF(argument) != SYMSXP &&
                         TYPEOF(argument) != PROMSXP && TYPEOF(argument) != BCODESXP;
    last = SETCDR(
        last, Rf_cons(is_data ? argument : Rf_lang2(Rf_install("quote"), argument), R_NilValue));
  }
  SEXP result = Rf_eval(call, package);
  // R would count these references for ever.
  for (SEXP cell = CDR(call); !Rf_isNull(cell); cell = CDR(cell)) SETCAR(cell, R_NilValue);
  UNPROTECT(1);
  return result;
}

void fail(lx_status status, const char* format, ...) {
  char message[512];
  va_list values;
  va_start(values, format);
  std::vsnprintf(message, sizeof message, format, values);
  va_end(values);
  raise(status, message);
}

void check(lx_status status) {
  if (status != LX_OK) raise(status, lx_last_error());
}

lx_status try_to_run(FunctionRef<lx_status()> action) {
  if (!may_collect) return action();
  collect_if_due();
  const lx_status status = watched(action);
  if (status != LX_OUT_OF_MEMORY && status != LX_IO_ERROR) return status;
  // Dropped arrays may hold the memory or, if they were spilled, the disk.
  collect();
  return watched(action);
}

void collect_if_due() {
  constexpr lx_dim_t least_growth = lx_dim_t{1} << 30;
  const lx_dim_t held = bytes_held();
  lx_dim_t limit = 0;
  check(lx_memory_limit(&limit));
  held_after_collecting = std::min(held_after_collecting, held);
  const lx_dim_t allowed = std::min(std::max(least_growth, held_after_collecting / 2), limit / 8);
  if (held - held_after_collecting > allowed) collect();
}

void collect() {
  if (!may_collect) return;
  outside_scopes([] { R_gc(); });
  held_after_collecting = bytes_held();
}

void without_collecting(FunctionRef<void()> work) {
  const bool earlier = std::exchange(may_collect, false);
  with_cleanup(work, [&] { may_collect = earlier; });
}

void show_progress(const char* name, double fraction, double elapsed_seconds) {
  if (!may_collect) return;
  outside_scopes([&] {
    R_CheckUserInterrupt();
    call_r("show_progress", {PROTECT(Rf_mkString(name)), PROTECT(Rf_ScalarReal(fraction)),
                             PROTECT(Rf_ScalarReal(elapsed_seconds))});
    UNPROTECT(3);
  });
}

void hide_progress() {
  if (may_collect) call_r("hide_progress", {});
}

void with_cleanup(FunctionRef<void()> work, FunctionRef<void()> last) {
  const auto begin = [](void* function) {
    (*static_cast<FunctionRef<void()>*>(function))();
    return R_NilValue;
  };
  const auto end = [](void* function) { (*static_cast<FunctionRef<void()>*>(function))(); };
  R_ExecWithCleanup(begin, &work, end, &last);
}

}  // namespace longaxis
