// A call whose result cannot fit must say so before it reads its input, which might take days.
#include <sys/resource.h>

#include <cstdio>
#include <fstream>

#include <algorithm>

#include "catch.h"
#include "child.h"
#include "sample_call.h"
#include "watcher.h"

namespace lx::test {
namespace {

// Whether results of as many elements as the input follow from the shapes alone.
bool allocates_in_proportion(const Operator& called) {
  if (is_among(called.name, {"mask_select", "nonzero", "repeat"})) return false;
  constexpr lx_dim_t length = 1000;
  const SampleCall call(called, length);
  const lx_dim_t live_before = live_bytes();
  lx_array handles[4] = {};
  call.run(handles);
  const std::vector<Array> results(std::begin(handles), std::end(handles));
  const lx_dim_t made = std::ranges::count_if(handles, [](lx_array each) { return each; });
  return live_bytes() - live_before - made * handle_bytes() >= length;
}

bool are_all_refused_at_once() {
  int refused = 0, others = 0;
  for (const Operator& each : operators()) {
    if (!allocates_in_proportion(each)) continue;
    const SampleCall call(each, two_to(is_among(each.name, {"eye", "one_hot", "outer"}) ? 29 : 44));
    const Watcher watcher(at_once);
    lx_array handles[4] = {};
    lx_status status = call.run(handles);
    // A deferred result is refused when it is to be stored.
    if (status == LX_OK) status = lx_evaluate(Array(handles[0]), nullptr, nullptr);
    ++(status == LX_OUT_OF_MEMORY ? refused : others);
    if (status != LX_OUT_OF_MEMORY) std::printf("%s: %s\n", each.name, lx_status_name(status));
  }
  std::fflush(stdout);
  return refused > 100 && others == 0 && total(counting({100})) == triangle(100);
}

TEST_CASE("under a small budget, a call that does not fit is refused at once") {
  const MemoryLimit small(live_bytes() + two_to(24));
  CHECK(are_all_refused_at_once());
}

// A sanitizer cannot run under such a cap.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("under a cap on address space, a call that does not fit is refused at once") {
  CHECK(holds_in_child([] {
    const MemoryLimit none(INT64_MAX);
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t bytes = pages * getpagesize() + two_to(29);
    const rlimit cap{bytes, bytes};
    return setrlimit(RLIMIT_AS, &cap) == 0 && are_all_refused_at_once();
  }));
}
#endif

}  // namespace
}  // namespace lx::test
