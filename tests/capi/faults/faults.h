// Faults at a chosen moment. This program stands in for the system's allocators and its clock, so
// the library needs no hooks.
#pragma once

#include <cstdint>
#include <functional>

namespace lx::test {

// Each runs `action` with a fault at this thread's `nth` chance of one, from 0, and tells whether
// it got that far.
using Fault = bool (*)(int64_t nth, const std::function<void()>& action);

bool fail_one_allocation(int64_t nth, const std::function<void()>& action);
bool fail_all_allocations(int64_t nth, const std::function<void()>& action);
bool cancel_at_poll(int64_t nth, const std::function<void()>& action);

}  // namespace lx::test
