// Scopes release the handles that are made in them.
#include <thread>

#include "catch.h"
#include "refusal.h"
#include "support.h"

namespace lx::test {
namespace {

lx_array unowned_handle() {
  lx_array x = nullptr;
  ok(lx_arange(lx_int(3), nullptr, &x));
  return x;
}

bool is_released(lx_array x) {
  lx_dim_t size = 0;
  return lx_array_size(x, &size) == LX_BAD_HANDLE;
}

lx_status sum_of_squares(lx_array x, lx_dim_t axis, lx_array* result) {
  LX_SCOPE;
  lx_array squares = nullptr;
  LX_TRY(lx_square(x, nullptr, &squares));
  lx_sum_options options = lx_sum_defaults();
  options.axis = lx_dims_of(&axis, 1);
  LX_TRY(lx_sum(squares, &options, result));
  return lx_scope_keep(*result);
}

TEST_CASE("a function with a scope leaves only its result, and after a failure nothing") {
  const Array x = counting({4});
  const lx_dim_t before = live_bytes();
  CHECK(elements(call(sum_of_squares, x, 0)) == Integers{14});
  CHECK(live_bytes() == before);
  CHECK_REFUSED(sum_of_squares(x, 1, result), LX_OUT_OF_RANGE, "axis");
}

TEST_CASE("a handle that is kept passes to the next scope, and one that is forgotten to none") {
  const Array outside(unowned_handle());
  const lx_scope outer = lx_scope_open();
  lx_array early = unowned_handle();
  const lx_scope inner = lx_scope_open();
  lx_array kept = unowned_handle();
  lx_array dropped = unowned_handle();
  const Array forgotten(unowned_handle());
  for (lx_array x : {kept, kept, early, lx_array{outside}}) ok(lx_scope_keep(x));
  ok(lx_scope_forget(forgotten));

  lx_scope_close(inner);
  CHECK((is_released(dropped) && !is_released(kept) && !is_released(early)));
  lx_scope_close(outer);
  CHECK((is_released(kept) && is_released(early)));
  CHECK((!is_released(forgotten) && !is_released(outside)));
  CHECK_REFUSED(lx_scope_keep(kept), LX_BAD_HANDLE, "scope_keep");
  CHECK_REFUSED(lx_scope_forget(nullptr), LX_INVALID_ARGUMENT, "null");
}

TEST_CASE("closing a scope closes those within it") {
  const lx_scope outer = lx_scope_open();
  const lx_scope inner = lx_scope_open();
  lx_array x = unowned_handle();
  lx_scope_close(outer);
  CHECK(is_released(x));
  const Array later(unowned_handle());
  lx_scope_close(inner);
  CHECK(!is_released(later));
}

TEST_CASE("a scope passes over the handles that were released by hand") {
  const lx_dim_t before = live_bytes();
  const lx_scope scope = lx_scope_open();
  for (int i = 0; i < 1000; ++i) {
    lx_array x = unowned_handle();
    if (i % 10 != 0) ok(lx_release(x));
  }
  REQUIRE(lx_set_threads(-1) == LX_INVALID_ARGUMENT);
  lx_scope_close(scope);
  CHECK(contains(lx_last_error(), "set_threads"));
  CHECK(live_bytes() == before);
}

TEST_CASE("a scope works while its thread exits") {
  static const auto work = [](void* x) {
    *static_cast<Array*>(x) = call(sum_of_squares, counting({3}), 0);
  };
  pthread_key_t key{};
  REQUIRE(pthread_key_create(&key, [](void* x) { work(x); }) == 0);
  Array early, late;
  std::thread([&] {
    work(&early);
    pthread_setspecific(key, &late);
  }).join();
  pthread_key_delete(key);
  CHECK(total(early) + total(late) == 10);
}

TEST_CASE("a deleter that a closing scope runs may use scopes") {
  const lx_dim_t before = live_bytes();
  int64_t element = 2;
  {
    LX_SCOPE;
    const auto deleter = [](void* context) {
      *static_cast<int64_t*>(context) = total(call(sum_of_squares, unowned_handle(), 0));
    };
    lx_array wrapped = nullptr;
    ok(lx_wrap(&element, LX_INT64, {}, nullptr, lx_cpu(), true, deleter, &element, &wrapped));
  }
  CHECK((element == 5 && live_bytes() == before));
}

TEST_CASE("a scope does not own what another thread makes") {
  Array theirs;
  const lx_scope scope = lx_scope_open();
  std::thread([&] { theirs = Array(unowned_handle()); }).join();
  lx_scope_close(scope);
  CHECK(!is_released(theirs));
}

}  // namespace
}  // namespace lx::test
