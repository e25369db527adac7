// The line on a terminal that shows how far a task is, at what rate, and the time left.
#pragma once

#include <chrono>
#include <longaxis.hpp>
#include <string>

namespace lx::cli {

/// While one lives, an interrupt also stops the library's long calls.
class Meter {
 public:
  /// `bytes` is what the task will read, in all its passes.
  Meter(std::string task, double bytes);
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter();

  /// For a task that turns out longer or shorter.
  void expect_more(double bytes) { total_ += bytes; }
  void advance(double bytes);

  /// Gives what `call` does, where that is one long call of the library for the whole task.
  template <class Call>
  static auto watching(std::string task, double bytes, const Call& call) {
    Meter meter(std::move(task), bytes);
    meter.is_one_call_ = true;
    return call();
  }

 private:
  using Clock = std::chrono::steady_clock;

  void draw();

  std::string task_;
  double total_;
  double done_ = 0;
  bool is_one_call_ = false;
  bool is_drawn_ = false;
  bool has_terminal_;
  Clock::time_point start_ = Clock::now();
  /// A short task shows nothing.
  Clock::time_point next_drawing_ = start_ + std::chrono::milliseconds(300);
  Progress progress_;
};

}  // namespace lx::cli
