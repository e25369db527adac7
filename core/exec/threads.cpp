// OpenMP keeps its pool with the thread that enters a region, and a forked child that reuses that
// pool hangs. So the host's threads never enter one: a launcher thread of ours does, and a child
// starts launchers of its own. The caller works beside the region, and stays free to report.
#include "exec/threads.h"

#include <omp.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "exec/progress.h"
#include "exec/settings.h"
#include "exec/shared.h"
#include "exec/signals.h"

namespace lx {
namespace {

std::atomic<int64_t> chosen_limit{0};

int64_t default_limit() {
  return settings().threads.value_or(std::min<int64_t>(omp_get_max_threads(), max_threads));
}

/// How many more threads the system will start, up to `wanted`. OpenMP would end the process on
/// finding that out for itself.
int startable_threads(int wanted) noexcept {
  std::mutex gate;
  std::vector<std::jthread> started;
  const std::lock_guard closed(gate);
  try {
    while (std::ssize(started) < wanted)
      started.emplace_back([&] { const std::lock_guard passing(gate); });
  } catch (const std::exception&) {
    return narrow<int>(started.size() / 2);  // leaves the host some room
  }
  return wanted;
}

class Job {
 public:
  Job(int64_t tasks, FunctionRef<void(int64_t, int64_t)> body) : tasks_(tasks), body_(body) {}

  void work(int64_t worker) noexcept {
    attempt([&] {
      for (int64_t task = next_++; task < tasks_ && !failed_; task = next_++) body_(task, worker);
    });
  }

  /// The pool may be larger than this job needs. Asking for less would end its spare threads.
  void help(int helpers, int pool) noexcept {
#pragma omp parallel num_threads(pool)
    if (omp_get_thread_num() < helpers) {
      const Call::Scope scope(call_, Call::Scope::Role::worker);
      work(1 + omp_get_thread_num());
    }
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
    if (error_) std::rethrow_exception(error_);
  }

 private:
  int64_t tasks_;
  FunctionRef<void(int64_t, int64_t)> body_;
  Call& call_ = Call::current();
  std::atomic<int64_t> next_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

/// A thread that runs one job's OpenMP region at a time. It lives as long as the process.
class Launcher {
 public:
  Launcher() {
    const SignalsBlocked blocked;
    std::thread([this] { serve(); }).detach();
  }

  void run(Job& job, int helpers) {
    std::unique_lock lock(mutex_);
    offered_ = &job;
    helpers_ = helpers;
    lock.unlock();
    changed_.notify_all();

    job.work(0);

    lock.lock();
    offered_ = nullptr;  // a short job may be over before the launcher wakes
    while (!changed_.wait_for(lock, report_interval / 2, [this] { return !busy_; })) {
      lock.unlock();
      job.attempt([] { poll(); });
      lock.lock();
    }
  }

  Launcher* next_idle = nullptr;

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    for (int pool = 1;;) {
      changed_.wait(lock, [this] { return offered_ != nullptr; });
      Job& job = *std::exchange(offered_, nullptr);
      busy_ = true;
      lock.unlock();
      if (helpers_ > pool) pool += startable_threads(helpers_ - pool);
      job.help(helpers_, pool);
      lock.lock();
      busy_ = false;
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  Job* offered_ = nullptr;
  int helpers_ = 0;
  bool busy_ = false;
};

class IdleLaunchers {
 public:
  Launcher* take() { return first_ ? std::exchange(first_, first_->next_idle) : nullptr; }
  void put(Launcher* launcher) { launcher->next_idle = std::exchange(first_, launcher); }
  void after_fork_in_child() { first_ = nullptr; }

 private:
  Launcher* first_ = nullptr;
};

/// Null if the system has no thread to spare, which only costs time.
Launcher* take_launcher() {
  if (Launcher* idle = Shared<IdleLaunchers>()->take()) return idle;
  try {
    return new Launcher;
  } catch (const std::system_error&) {
    return nullptr;
  }
}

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
  Launcher* launcher = size_ > 1 && tasks > 1 ? take_launcher() : nullptr;
  if (!launcher) {
    for (int64_t task = 0; task < tasks; ++task) body(task, 0);
    return;
  }
  Job job(tasks, body);
  launcher->run(job, narrow<int>(std::min(size_, tasks) - 1));
  Shared<IdleLaunchers>()->put(launcher);
  job.rethrow();
}

}  // namespace lx
