// The threads that help with calls. All callers share them, so their number is bounded.
//
// They are ours because libgomp is a poor guest: it pins the thread that loads it, prints, hangs in
// a forked child, and ends the process when it is refused a thread.
#pragma once

#include <cstdint>

#include "runtime/function_ref.h"

namespace lx {

/// Runs `work(0)` on this thread, and `work(1)` to `work(helpers)` on those of the pool that come
/// free before it returns. Then runs `meanwhile` now and then until they have finished. Neither may
/// throw. The pool grows to at most `most_threads`.
void run_with_helpers(int64_t helpers, int64_t most_threads, FunctionRef<void(int64_t)> work,
                      FunctionRef<void()> meanwhile);

}  // namespace lx
