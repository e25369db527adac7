// Calls that no sensible program would make. Under ASan and UBSan, this finds more than crashes.
#include <map>
#include <string>

#include "catch.h"
#include "random_call.h"
#include "watcher.h"

namespace lx::test {
namespace {

TEST_CASE("a call with extreme arguments succeeds, is refused or can be cancelled") {
  constexpr uint64_t calls_each = 100;
  const lx_dim_t live_before = live_bytes();
  std::map<lx_status, int> endings;
  for (const Operator& each : operators()) {
    for (uint64_t round = 0; round < calls_each; ++round) {
      const RandomCall call(each, test_seed() * calls_each + round, Temper::extreme);
      INFO(call.text());
      const MemoryLimit modest(live_bytes() + two_to(24));
      const Watcher watcher(at_once);
      const lx_status status = call.run();
      ++endings[status];
      const std::string message = status == LX_OK ? "" : lx_last_error();
      CAPTURE(message);
      CHECK(status != LX_INTERNAL_ERROR);
      CHECK((status == LX_OK || message.starts_with(each.name) || message.starts_with("grad")));
    }
    REQUIRE(live_bytes() == live_before);
  }
  for (const lx_status status : {LX_OK, LX_INVALID_ARGUMENT, LX_OUT_OF_RANGE, LX_OVERFLOW,
                                 LX_OUT_OF_MEMORY, LX_CANCELLED, LX_BAD_HANDLE, LX_READ_ONLY}) {
    CAPTURE(status);
    CHECK(endings[status] > 0);
  }
}

}  // namespace
}  // namespace lx::test
