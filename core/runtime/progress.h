// Progress and cancellation. A driver announces its work, and then counts it off:
//
//   expect_work(x.size());
//   for (const Span tile : tiles) {
//     ...
//     checkpoint(tile.count);  // throws if the call has been cancelled
//   }
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>

#include "runtime/float_mode.h"

namespace lx {

struct ProgressCallback {
  bool (*report)(void* context, const char* name, double fraction) = nullptr;
  void* context = nullptr;
};

inline constexpr std::chrono::milliseconds report_interval{20};

/// This thread's.
ProgressCallback progress_callback();
void set_progress_callback(ProgressCallback callback);

using InputChecks = std::map<const void*, std::function<void()>>;

/// One call of the C ABI: how far it has come, and whether it must stop.
class Call {
 public:
  explicit Call(const char* name) : name_(name) {}

  /// Makes a call the one that this thread works for.
  class Scope {
   public:
    enum class Role : uint8_t { caller, worker };
    Scope(Call& call, Role role);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

    /// Adds this thread's work to the call's, reports if it is the caller's time to, and throws
    /// if the call has been stopped.
    void poll();

    Call& call;
    int64_t unpolled = 0;

   private:
    int64_t unshared_ = 0;
    Role role_;
    Scope* outer_;
  };

  static Call& current();

  void expect(double work) { expected_ += estimated_ ? 0 : work; }
  /// Stops its workers, after one of them has failed.
  void stop() { stopped_ = true; }
  /// For when they have, since the call may go on without what they were doing.
  void resume() { stopped_ = is_cancelled_; }

  /// For an input that another process may change: `check` throws if it has. It keeps `input`
  /// alive, and one check of each is enough.
  void watch_input(const void* input, const std::function<void()>& check) {
    input_checks_.try_emplace(input, check);
  }
  /// Runs those checks, once the inputs have been read and before the result is given out.
  void confirm_inputs();

  /// Whether its elementwise operators may defer their results. See source/deferred.h.
  bool may_defer = false;

 private:
  friend class OwnInputs;
  friend class Preparation;
  friend class WorkEstimate;

  void advance();
  void report();

  const char* name_;
  std::atomic<int64_t> done_ = 0;
  alignas(64) std::atomic<bool> stopped_ = false;  // read at every tile, so away from done_
  // Only the calling thread touches the rest.
  double expected_ = 0;
  bool is_cancelled_ = false;
  bool estimated_ = false;
  bool preparing_ = false;
  double reported_ = 0;
  std::chrono::steady_clock::time_point next_report_;
  DefaultFloatMode float_mode_;
  InputChecks input_checks_;
};

/// Announces, on the calling thread, the work that checkpoints are about to add up to.
inline void expect_work(int64_t elements, int passes = 1) {
  Call::current().expect(static_cast<double>(elements) * passes);
}

/// Announces the work of a series of primitives at once, and for its lifetime silences their own
/// announcements. Without it, the end of the first would look like the end of the call.
class WorkEstimate {
 public:
  explicit WorkEstimate(int64_t elements, int passes = 1)
      : call_(Call::current()), outer_(call_.estimated_) {
    expect_work(elements, passes);
    call_.estimated_ = true;
  }
  WorkEstimate(const WorkEstimate&) = delete;
  WorkEstimate& operator=(const WorkEstimate&) = delete;
  ~WorkEstimate() { call_.estimated_ = outer_; }

 private:
  Call& call_;
  bool outer_;
};

/// Work within its lifetime checks or sizes what follows. It can be cancelled, but is no progress.
class Preparation {
 public:
  Preparation();
  Preparation(const Preparation&) = delete;
  Preparation& operator=(const Preparation&) = delete;
  ~Preparation();

 private:
  Call& call_;
  int64_t done_;
  double expected_;
  bool outer_;
};

/// For work within a call whose inputs are not the call's: they are watched for its lifetime only.
class OwnInputs {
 public:
  OwnInputs() { outer_.swap(call_.input_checks_); }
  OwnInputs(const OwnInputs&) = delete;
  OwnInputs& operator=(const OwnInputs&) = delete;
  ~OwnInputs() { outer_.swap(call_.input_checks_); }

  void confirm() const { call_.confirm_inputs(); }

 private:
  Call& call_ = Call::current();
  InputChecks outer_;
};

/// Every loop over tiles calls this. It throws if the call has been cancelled.
void checkpoint(int64_t elements);

/// A checkpoint for a thread that is waiting instead of working.
void poll();

}  // namespace lx
