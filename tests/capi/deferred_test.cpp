// Deferred results where only C can go: addresses, callbacks and forks.
#include <thread>

#include "catch.h"
#include "child.h"
#include "watcher.h"

namespace lx::test {
namespace {

bool is_volatile(lx_array x) {
  bool answer = false;
  ok(lx_array_volatile(x, &answer));
  return answer;
}

TEST_CASE("an address makes its storage volatile, unless it is only for reading") {
  const Array x = counting({threaded_size});
  const Array earlier = plus(x, 1);
  const Array promised = call(lx_lazy, x, nullptr);
  data_of(promised);
  CHECK(!is_volatile(x));
  static_cast<lx_dim_t*>(data_of(x))[0] = 5;
  CHECK((is_volatile(x) && !is_volatile(promised)));
  const Array later = plus(x, 1);
  static_cast<lx_dim_t*>(data_of(x))[0] = 7;
  CHECK(get(earlier, {0}).as.integer == 1);
  CHECK(get(later, {0}).as.integer == 6);
}

TEST_CASE("reclaiming memory trades a dropped input for its smaller result") {
  const lx_dim_t before = live_bytes();
  const Array mask = call(lx_less, lx_array_value(counting({threaded_size})), lx_int(9), nullptr);
  CHECK(live_bytes() - before > 8 * threaded_size);
  ok(lx_reclaim_memory());
  CHECK(live_bytes() - before < 2 * threaded_size);
  CHECK(total(mask) == 9);
}

TEST_CASE("a callback that writes under a running read is refused, and does not wait for itself") {
  const Array row = counting({threaded_size});
  const lx_dim_t rows = two_to(20);
  const Array y = plus(call(lx_broadcast_to, row, dims({rows, threaded_size}), nullptr), 1);
  lx_status written = LX_OK;
  const Watcher watcher([&](size_t) {
    written = lx_set(row, dims({0}), lx_int(5));
    return true;
  });
  CHECK(lx_sum(y, nullptr, nullptr) == LX_CANCELLED);
  CHECK(written == LX_UNSUPPORTED);
  CHECK(get(row, {0}).as.integer == 0);
}

TEST_CASE("a child can write to an array that another thread was reading at the fork") {
#ifdef __SANITIZE_ADDRESS__
  WARN("skipped: ASan's own allocator can be left locked by such a fork");
#else
  const Array x = counting({threaded_size});
  const Array y = plus(x, 1);
  const std::jthread reader([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) total(plus(x, 2));
  });
  for (int round = 0; round < 10; ++round) {
    REQUIRE(holds_in_child([&] {
      ok(lx_set(x, dims({0}), lx_int(5)));
      return total(y) == triangle(threaded_size + 1);
    }));
  }
#endif
}

}  // namespace
}  // namespace lx::test
