#include "runtime/file_stamp.h"

#include <chrono>
#include <ctime>
#include <thread>

namespace lx {
namespace {

int64_t read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return nanoseconds_in(time);
}

}  // namespace

int64_t nanoseconds_now() { return read_clock(CLOCK_REALTIME); }

void wait_for_later_stamps(int64_t nanoseconds) {
  // A stamp from the future is another machine's, or was set by hand.
  while (read_clock(CLOCK_REALTIME_COARSE) <= nanoseconds && nanoseconds <= nanoseconds_now())
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace lx
