// Ctrl-C and its kin stop the command by an exception, so that a file in the making is removed.
#pragma once

namespace lx::cli {

void catch_interrupts();
void throw_if_interrupted();
/// Dies of the signal that was caught, if any, which tells a shell to stop its script too.
void end_if_interrupted();

}  // namespace lx::cli
