// The library in a forked child.
#include <sys/mman.h>

#include <thread>

#include "catch.h"
#include "child.h"
#include "support.h"

namespace lx::test {
namespace {

Integers draw() {
  return elements(call(lx_randint, dims({4}), lx_int(0), lx_int(two_to(62)), nullptr));
}

TEST_CASE("a threaded sum works in the parent, its children and theirs") {
  const Threads threads(4);
  const Array x = counting({threaded_size});
  const auto sums = [&] { return total(x) == triangle(threaded_size); };
  for (int round = 0; round < 3; ++round) {
    CHECK(sums());
    CHECK(holds_in_child([&] { return sums() && holds_in_child(sums) && sums(); }));
  }
}

TEST_CASE("a child works though other threads were inside the library at the fork") {
#ifdef __SANITIZE_ADDRESS__
  WARN("skipped: ASan's own allocator can be left locked by such a fork");
#else
  const Threads threads(4);
  const Array x = counting({threaded_size});
  const auto churn = [](const std::stop_token& stop, lx_dim_t size) {
    while (!stop.stop_requested()) total(call(lx_uniform, dims({size}), nullptr));
  };
  const std::jthread small_calls(churn, 1), threaded_calls(churn, threaded_size);
  for (int round = 0; round < 40; ++round) {
    REQUIRE(holds_in_child([&] {
      return draw().size() == 4 && total(call(lx_copy, x, nullptr)) == triangle(threaded_size);
    }));
  }
#endif
}

TEST_CASE("a child's unseeded stream is its own, unless it seeds it") {
  ok(lx_seed(42));
  const Integers first = draw(), second = draw();
  CHECK(first != second);

  ok(lx_seed(42));
  CHECK(draw() == first);
  CHECK(holds_in_child([&] {
    const Integers own = draw();
    return own != first && own != second;
  }));
  CHECK(holds_in_child([&] { return lx_seed(42) == LX_OK && draw() == first; }));
  CHECK(draw() == second);
}

TEST_CASE("two children draw different values") {
  auto* shared = static_cast<lx_dim_t*>(
      mmap(nullptr, sizeof(lx_dim_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  REQUIRE(shared != MAP_FAILED);
  const auto differs_from_last = [&] {
    const lx_dim_t value = draw().front();
    return std::exchange(*shared, value) != value;
  };
  CHECK(holds_in_child(differs_from_last));
  CHECK(holds_in_child(differs_from_last));
  munmap(shared, sizeof(lx_dim_t));
}

}  // namespace
}  // namespace lx::test
