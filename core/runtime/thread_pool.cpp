#include "runtime/thread_pool.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>

#include "runtime/progress.h"
#include "runtime/shared.h"
#include "runtime/signals.h"
#include "runtime/system_limits.h"

namespace lx {
namespace {

using Clock = std::chrono::steady_clock;

/// Waking a thread takes about this long, and the next step of a call is usually nearer.
template <class Condition>
void linger_until(const Condition& holds) {
  const auto end = Clock::now() + std::chrono::microseconds(50);
  while (!holds() && Clock::now() < end) std::this_thread::yield();
}

/// Address space that is kept from new stacks. A thread's first use of a thread-local variable
/// allocates, and the C library ends the process if that fails.
class Headroom {
 public:
  Headroom() : start_(mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {}
  Headroom(const Headroom&) = delete;
  Headroom& operator=(const Headroom&) = delete;
  ~Headroom() {
    if (is_held()) munmap(start_, bytes);
  }

  bool is_held() const { return start_ != MAP_FAILED; }

 private:
  static constexpr size_t bytes = 16 << 20;
  void* start_;
};

struct Job {
  FunctionRef<void(int64_t)> work;
  int64_t wanted;
  int64_t joined = 0;
  std::atomic<int64_t> working = 0;
  std::condition_variable finished = {};
  std::atomic<Job*> next = nullptr;
};

class Pool {
 public:
  void run(Job& job, int64_t most_threads, FunctionRef<void()> meanwhile) {
    std::unique_lock lock(mutex_);
    *link_to(nullptr) = &job;
    demand_ += job.wanted;
    grow(most_threads);
    lock.unlock();
    offered_.notify_one();

    job.work(0);

    lock.lock();
    withdraw(job);
    demand_ -= job.wanted;
    lock.unlock();
    const auto is_finished = [&] { return job.working == 0; };
    linger_until(is_finished);
    lock.lock();
    while (!job.finished.wait_for(lock, report_interval / 2, is_finished)) {
      lock.unlock();
      meanwhile();
      lock.lock();
    }
  }

 private:
  /// The link of the queue that points to the job, or else the last one.
  std::atomic<Job*>* link_to(const Job* job) {
    std::atomic<Job*>* link = &queue_;
    while (*link != job && *link != nullptr) link = &link->load()->next;
    return link;
  }

  void withdraw(Job& job) {
    if (auto* link = link_to(&job); *link == &job) *link = job.next.load();
  }

  /// Threads that cannot be had only cost time.
  void grow(int64_t most_threads) {
    if (threads_ < std::min(demand_, most_threads) && Clock::now() < next_attempt_) return;
    most_threads_ = most_threads;
    if (threads_ >= std::min(demand_, most_threads)) return;
    const Headroom headroom;
    const SignalsBlocked blocked;
    try {
      for (; headroom.is_held() && threads_ < std::min(demand_, most_threads); ++threads_)
        std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {
      most_threads_ = threads_ / 2;  // leaves the host some room
      next_attempt_ = Clock::now() + std::chrono::seconds(1);
    } catch (const std::bad_alloc&) {
      return;
    }
  }

  void serve() {
    use_cores_of_process();
    std::unique_lock lock(mutex_);
    while (threads_ <= most_threads_) {
      if (Job* job = queue_) {
        help(*job, lock);
      } else {
        offered_.wait(lock);
      }
    }
    --threads_;
    offered_.notify_one();
  }

  void help(Job& job, std::unique_lock<std::mutex>& lock) {
    const int64_t worker = ++job.joined;
    ++job.working;
    if (worker == job.wanted) withdraw(job);
    lock.unlock();
    // Each helper wakes two more, so that the caller need not wake them all.
    for (int woken = 0; woken < 2 && queue_ != nullptr; ++woken) offered_.notify_one();

    job.work(worker);

    lock.lock();
    withdraw(job);
    if (--job.working == 0) job.finished.notify_one();
    lock.unlock();
    linger_until([this] { return queue_ != nullptr; });
    lock.lock();
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  /// The jobs that want more helpers, oldest first. It is changed only under the lock.
  std::atomic<Job*> queue_ = nullptr;
  int64_t demand_ = 0;
  int64_t threads_ = 0;
  int64_t most_threads_ = 0;
  Clock::time_point next_attempt_;
};

/// A forked child has none of its parent's threads, and so starts a pool of its own in their place.
struct ProcessPool {
  Pool pool;
  void after_fork_in_child() { new (&pool) Pool; }
};

}  // namespace

void run_with_helpers(int64_t helpers, int64_t most_threads, FunctionRef<void(int64_t)> work,
                      FunctionRef<void()> meanwhile) {
  Job job{work, helpers};
  Pool& pool = Shared<ProcessPool>()->pool;
  pool.run(job, most_threads, meanwhile);
}

}  // namespace lx
