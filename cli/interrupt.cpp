#include "interrupt.h"

#include <csignal>
#include <longaxis.hpp>

namespace lx::cli {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as under nohup
    action.sa_handler = [](int number) { caught_signal = number; };
    sigaction(signal, &action, nullptr);
  }
  // A reader that has had enough ends us without a word, whatever our parent chose.
  std::signal(SIGPIPE, SIG_DFL);
}

void throw_if_interrupted() {
  if (caught_signal != 0) throw Cancelled("interrupted");
}

void end_if_interrupted() {
  if (caught_signal == 0) return;
  std::signal(caught_signal, SIG_DFL);
  std::raise(caught_signal);
}

}  // namespace lx::cli
