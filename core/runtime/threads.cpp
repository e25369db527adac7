#include "runtime/threads.h"

#include <atomic>
#include <exception>
#include <optional>

#include "runtime/once.h"
#include "runtime/progress.h"
#include "runtime/settings.h"
#include "runtime/system_limits.h"
#include "runtime/thread_pool.h"

namespace lx {
namespace {

std::atomic<int64_t> chosen_limit{0};

int64_t default_limit() {
  return settings().threads.value_or(std::min(once<system_cores>(), max_threads));
}

/// Tasks that threads take in order, until one of them fails.
class TaskQueue {
 public:
  TaskQueue(int64_t tasks, FunctionRef<void(int64_t, int64_t)> body) : tasks_(tasks), body_(body) {}

  void work(int64_t worker) noexcept {
    std::optional<Call::Scope> scope;
    if (worker > 0) scope.emplace(call_, Call::Scope::Role::worker);
    attempt([&] {
      for (int64_t task = next_++; task < tasks_ && !failed_; task = next_++) body_(task, worker);
    });
  }

  /// Keeps the first exception, and stops the other workers.
  void attempt(FunctionRef<void()> action) noexcept {
    try {
      action();
    } catch (...) {
      if (!failed_.exchange(true)) error_ = std::current_exception();
      call_.stop();
    }
  }

  void rethrow() const {
    if (!error_) return;
    call_.resume();
    std::rethrow_exception(error_);
  }

 private:
  int64_t tasks_;
  FunctionRef<void(int64_t, int64_t)> body_;
  Call& call_ = Call::current();
  std::atomic<int64_t> next_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

}  // namespace

int64_t thread_limit() {
  const int64_t chosen = chosen_limit;
  return chosen > 0 ? chosen : once<default_limit>();
}

void set_thread_limit(int64_t count) {
  if (count < 0 || count > max_threads) {
    fail(Status::invalid_argument, "count is ", count, ", but must be from 0 to ", max_threads);
  }
  chosen_limit = count;
}

Team Team::for_work(int64_t count, int64_t bytes_each) {
  const int64_t shares = saturating_product(count, bytes_each) / (settings().chunk_bytes / 4);
  return shares < 2 ? solo() : Team(std::min(shares, thread_limit()));
}

int64_t Team::batch_size(int64_t count, int64_t bytes_each) const {
  constexpr int64_t batches_per_worker = 8;  // evens out workers that start late
  return std::min(settings().chunk_bytes / std::max<int64_t>(bytes_each, 1),
                  ceil_div(count, batches_per_worker * size_));
}

void Team::run(int64_t tasks, FunctionRef<void(int64_t, int64_t)> body) const {
  const int64_t helpers = std::min(size_, tasks) - 1;
  if (helpers < 1) {
    for (int64_t task = 0; task < tasks; ++task) body(task, 0);
    return;
  }
  // Calls that each keep to a few threads may still fill the machine between them.
  const int64_t most_helpers = std::max(thread_limit(), once<system_cores>()) - 1;
  TaskQueue queue(tasks, body);
  run_with_helpers(
      helpers, most_helpers, [&](int64_t worker) { queue.work(worker); },
      [&] { queue.attempt([] { poll(); }); });
  queue.rethrow();
  // The helpers may have taken every task, and in a call of short steps may do so each time.
  poll();
}

}  // namespace lx
