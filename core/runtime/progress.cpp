#include "runtime/progress.h"

#include <algorithm>
#include <utility>

#include "array/error.h"

namespace lx {
namespace {

/// Less than a tile, since one that has to come from a disk may take long.
constexpr int64_t work_between_polls = 1 << 10;
/// Keeps many threads from queueing at the call's counter.
constexpr int64_t work_between_sharing = 1 << 18;

thread_local Call::Scope* innermost = nullptr;
thread_local ProgressCallback callback;
thread_local bool in_callback = false;

struct InCallback {
  InCallback() { in_callback = true; }
  ~InCallback() { in_callback = false; }
};

}  // namespace

ProgressCallback progress_callback() { return callback; }
void set_progress_callback(ProgressCallback given) { callback = given; }

Call::Scope::Scope(Call& joined, Role role)
    : call(joined), role_(role), outer_(std::exchange(innermost, this)) {}

Call::Scope::~Scope() { innermost = outer_; }

void Call::Scope::poll() {
  unshared_ += std::exchange(unpolled, 0);
  if (unshared_ >= work_between_sharing) call.done_ += std::exchange(unshared_, 0);
  if (role_ == Role::caller && !call.stopped_) call.report();
  if (call.stopped_) fail(Status::cancelled, "cancelled by the progress callback");
}

Call& Call::current() { return innermost->call; }

void Call::confirm_inputs() {
  for (const auto& [input, check] : std::exchange(input_checks_, {})) check();
}

void Call::advance() {
  if (preparing_) return;
  reported_ = std::clamp(static_cast<double>(done_) / std::max(expected_, 1.0), reported_, 1.0);
}

void Call::report() {
  if (!callback.report || in_callback) return;
  const auto now = std::chrono::steady_clock::now();
  if (next_report_ == decltype(now){}) next_report_ = now + report_interval;
  if (now < next_report_) return;
  advance();
  const InCallback inside;
  const auto cancels = [&] { return callback.report(callback.context, name_, reported_); };
  if (float_mode_.suspended(cancels)) stopped_ = is_cancelled_ = true;
  next_report_ = std::chrono::steady_clock::now() + report_interval;
}

Preparation::Preparation()
    : call_(Call::current()),
      done_(call_.done_),
      expected_(call_.expected_),
      outer_(call_.preparing_) {
  call_.advance();
  call_.preparing_ = true;
}

Preparation::~Preparation() {
  call_.done_ = done_;
  call_.expected_ = expected_;
  call_.preparing_ = outer_;
}

void checkpoint(int64_t elements) {
  Call::Scope& scope = *innermost;
  scope.unpolled += elements;
  if (scope.unpolled >= work_between_polls) scope.poll();
}

void poll() { innermost->poll(); }

}  // namespace lx
