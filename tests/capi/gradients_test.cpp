#include <thread>

#include "catch.h"
#include "refusal.h"
#include "support.h"

namespace lx::test {
namespace {

Array variable(lx_dim_t count) { return call(lx_track, counting({count}, LX_FLOAT64), nullptr); }

Array squared(lx_array x) {
  return call(lx_multiply, lx_array_value(x), lx_array_value(x), nullptr);
}

Array gradient(lx_array y, lx_array x) {
  lx_arrays list{};
  ok(lx_grad(y, {&x, 1}, nullptr, &list));
  Array first(list.items[0]);
  lx_free_arrays(list);
  return first;
}

bool is_tracked(lx_array x) {
  bool tracked = false;
  ok(lx_array_tracked(x, &tracked));
  return tracked;
}

TEST_CASE("the tape outlives the handles of what it keeps, and then lets them go") {
  const lx_dim_t before = live_bytes();
  {
    const Array x = variable(4);
    const Array y = call(lx_sum, squared(squared(x)), nullptr);
    CHECK(elements(gradient(y, x)) == Integers{0, 4, 32, 108});
  }
  CHECK(live_bytes() == before);
}

TEST_CASE("nothing is tracked while recording is off") {
  const Array x = variable(2);
  bool on = true;
  ok(lx_set_recording(false));
  const Array unrecorded = squared(x);
  ok(lx_recording(&on));
  ok(lx_set_recording(true));
  CHECK_FALSE(on);
  CHECK_FALSE(is_tracked(unrecorded));
  CHECK(is_tracked(squared(x)));
}

TEST_CASE("lx_set and lx_write count as changes to a kept array") {
  const Array x = variable(2);
  const Array y = squared(x);
  const double value = 5;
  SECTION("lx_set") { ok(lx_set(x, dims({0}), lx_float(value))); }
  SECTION("lx_write") { ok(lx_write(x, LX_ROW_MAJOR, 0, 1, &value)); }
  lx_array input = x;
  CHECK_REFUSED(lx_grad(y, {&input, 1}, nullptr, nullptr), LX_INVALID_ARGUMENT, "grad", "multiply",
                "changed");
}

TEST_CASE("two threads may walk one tape") {
  const Array x = variable(1000);
  const Array y = squared(x);
  lx_dim_t other = 0;
  std::thread thread([&] { other = total(gradient(y, x)); });
  const lx_dim_t own = total(gradient(y, x));
  thread.join();
  CHECK(own == 2 * triangle(1000));
  CHECK(other == own);
}

TEST_CASE("a list of results needs lx_invoke_list") {
  const Array x = counting({6, 1});
  const lx_argument argument{"x", lx_array_value(x)};
  CHECK_REFUSED(lx_invoke("unstack", &argument, 1, result, 4), LX_INVALID_ARGUMENT,
                "lx_invoke_list");
  CHECK_REFUSED(lx_invoke_list("unstack", &argument, 1, nullptr), LX_INVALID_ARGUMENT, "results");
  lx_arrays rows{};
  ok(lx_invoke_list("unstack", &argument, 1, &rows));
  CHECK(rows.count == 6);
  for (lx_dim_t row = 0; row < rows.count; ++row) CHECK(total(Array(rows.items[row])) == row);
  lx_free_arrays(rows);
}

}  // namespace
}  // namespace lx::test
