#pragma once

#include <pthread.h>

#include <mutex>

#include "runtime/once.h"

namespace lx {

/// Locks the process's one instance of State for the life of this object.
///
/// The lock is also held across a fork, so a child never inherits it locked or the state half
/// changed; `State::after_fork_in_child()` then runs, if there is one. The instance is never
/// destroyed, since hosts call in from finalizers at exit. Never hold two of these at once.
template <class State>
class Shared {
 public:
  Shared() : lock_(instance().mutex) { static_cast<void>(registered_); }
  State* operator->() const { return &instance().state; }

 private:
  struct Instance {
    std::mutex mutex;
    State state;
  };

  static Instance make_instance() { return {}; }
  static Instance& instance() { return once<make_instance>(); }

  static void before_fork() { instance().mutex.lock(); }
  static void in_parent() { instance().mutex.unlock(); }
  static void in_child() {
    if constexpr (requires(State state) { state.after_fork_in_child(); }) {
      instance().state.after_fork_in_child();
    }
    instance().mutex.unlock();
  }

  // At load, so that no fork can fall between a first use and its registration.
  static inline const int registered_ = pthread_atfork(before_fork, in_parent, in_child);

  std::lock_guard<std::mutex> lock_;
};

}  // namespace lx
