#include "meter.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "interrupt.h"
#include "text.h"

namespace lx::cli {
namespace {

constexpr const char* erase_line = "\r\033[K";

}  // namespace

Meter::Meter(std::string task, double bytes)
    : task_(std::move(task)),
      total_(bytes),
      has_terminal_(isatty(STDERR_FILENO) != 0),
      progress_([this](const char* /*name*/, double fraction) {
        advance(is_one_call_ ? fraction * total_ - done_ : 0);
      }) {}

Meter::~Meter() {
  if (is_drawn_) std::fputs(erase_line, stderr);
}

void Meter::advance(double bytes) {
  throw_if_interrupted();
  done_ += bytes;
  if (has_terminal_ && Clock::now() >= next_drawing_) draw();
}

void Meter::draw() {
  const Clock::time_point now = Clock::now();
  const double rate = done_ / std::chrono::duration<double>(now - start_).count();
  std::string line = task_;
  if (done_ > 0) {
    const double left = std::max(total_ - done_, 0.0);
    line += formatted("  %.0f%%  ", std::floor(100 * done_ / (done_ + left))) + size_text(rate) +
            "/s  " + duration_text(left / rate) + " left";
  }
  std::fputs((erase_line + line).c_str(), stderr);
  is_drawn_ = true;
  next_drawing_ = now + std::chrono::milliseconds(100);
}

}  // namespace lx::cli
