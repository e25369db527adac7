// Sharing work between threads. How work is cut must not depend on the size of the team.
//
//   const Team team = Team::for_work(x.size(), x.item_bytes());
//   team.run(pieces.count(), [&](int64_t task, int64_t worker) { ... });
#pragma once

#include <cstdint>

#include "runtime/function_ref.h"
#include "runtime/partition.h"

namespace lx {

int64_t thread_limit();
/// 0 restores the default.
void set_thread_limit(int64_t count);

/// The threads that share a piece of work. The calling thread is worker 0, and a team of one is
/// a plain loop. A task may itself use only a team of one.
class Team {
 public:
  static Team solo() { return Team(1); }
  /// As many threads as `count` items of `bytes_each` are worth waking.
  static Team for_work(int64_t count, int64_t bytes_each);

  int64_t size() const { return size_; }
  Team at_most(int64_t workers) const { return Team(std::clamp<int64_t>(workers, 1, size_)); }

  /// Runs `body(task, worker)` for each task, starting them in order. If one throws, the rest stop
  /// at their next checkpoint and the exception comes out here.
  void run(int64_t tasks, FunctionRef<void(int64_t, int64_t)> body) const;

  /// The same for items that are too small to hand out one by one.
  template <class Body>
  void for_each(int64_t count, int64_t bytes_each, const Body& body) const {
    const Partition batches(count, size_ == 1 ? count : batch_size(count, bytes_each));
    run(batches.count(), [&](int64_t batch, int64_t worker) {
      const Span items = batches[batch];
      for (int64_t item = items.first; item < items.end(); ++item) body(item, worker);
    });
  }

 private:
  explicit Team(int64_t size) : size_(size) {}
  int64_t batch_size(int64_t count, int64_t bytes_each) const;

  int64_t size_;
};

}  // namespace lx
