// The contract of a call that fails.
#pragma once

#include <functional>
#include <initializer_list>
#include <source_location>
#include <string_view>

#include "support.h"

// Checks that `call` gives `status` and a message that holds each of the strings that follow, and
// that it changes neither the live bytes nor `result`, which it may name: room for four handles.
#define CHECK_REFUSED(call, status, ...)                                                     \
  ::lx::test::check_refused([&]([[maybe_unused]] lx_array* result) { return call; }, status, \
                            {__VA_ARGS__})

namespace lx::test {

void check_refused(const std::function<lx_status(lx_array*)>& call, lx_status expected,
                   std::initializer_list<std::string_view> mentions,
                   std::source_location where = std::source_location::current());

}  // namespace lx::test
