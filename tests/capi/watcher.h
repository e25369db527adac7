#pragma once

#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "support.h"

namespace lx::test {

// This thread's progress callback until the end of the scope. It records what it is told, and
// leaves the decision to cancel to `decide`, which gets the number of reports so far.
class Watcher {
 public:
  explicit Watcher(std::function<bool(size_t)> decide) : decide_(std::move(decide)) {
    ok(lx_set_progress(report, this));
  }
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() { static_cast<void>(lx_set_progress(nullptr, nullptr)); }

  // The callback writes to these while a const Watcher is in scope.
  mutable std::vector<double> fractions;
  mutable std::vector<std::string> names;
  mutable bool ran_elsewhere = false;

 private:
  static bool report(void* context, const char* name, double fraction) {
    const auto& self = *static_cast<const Watcher*>(context);
    self.ran_elsewhere |= std::this_thread::get_id() != self.owner_;
    self.names.emplace_back(name);
    self.fractions.push_back(fraction);
    return self.decide_(self.fractions.size());
  }

  std::function<bool(size_t)> decide_;
  std::thread::id owner_ = std::this_thread::get_id();
};

inline bool at_once(size_t /*reports*/) { return true; }
inline bool never(size_t /*reports*/) { return false; }

}  // namespace lx::test
