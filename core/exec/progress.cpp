#include "exec/progress.h"

#include <algorithm>
#include <utility>

#include "array/error.h"

namespace lx {
namespace {

/// Tens of microseconds of the fastest kernel, and tens of milliseconds of the slowest.
constexpr int64_t work_between_polls = 1 << 18;

thread_local Call::Scope* innermost = nullptr;
thread_local ProgressCallback callback;
thread_local bool in_callback = false;

}  // namespace

void set_progress_callback(ProgressCallback given) { callback = given; }

Call::Scope::Scope(Call& joined, Role role)
    : call(joined), role_(role), outer_(std::exchange(innermost, this)) {}

Call::Scope::~Scope() { innermost = outer_; }

void Call::Scope::poll() {
  if (unreported > 0) call.done_.fetch_add(std::exchange(unreported, 0), std::memory_order_relaxed);
  if (role_ == Role::caller && !call.stopped_) call.report();
  if (call.stopped_) fail(Status::cancelled, "cancelled by the progress callback");
}

Call& Call::current() { return innermost->call; }

void Call::report() {
  if (!callback.report || in_callback) return;
  const auto now = std::chrono::steady_clock::now();
  if (next_report_ == decltype(now){}) next_report_ = now + report_interval;
  if (now < next_report_) return;
  reported_ = std::clamp(static_cast<double>(done_) / std::max(expected_, 1.0), reported_, 1.0);
  in_callback = true;
  if (callback.report(callback.context, name_, reported_)) stop();
  in_callback = false;
  next_report_ = std::chrono::steady_clock::now() + report_interval;
}

void checkpoint(int64_t elements) {
  Call::Scope& scope = *innermost;
  scope.unreported += elements;
  if (scope.unreported >= work_between_polls) scope.poll();
}

void poll() { innermost->poll(); }

}  // namespace lx
