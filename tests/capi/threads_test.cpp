// Calls from several threads, and from one with a small stack.
#include <pthread.h>

#include <atomic>
#include <functional>
#include <future>
#include <string>

#include "catch.h"
#include "folder.h"
#include "random_call.h"

namespace lx::test {
namespace {

// Runs work(0) to work(count - 1) at once, and returns what each gave.
Integers in_parallel(int count, const std::function<lx_dim_t(int)>& work) {
  std::vector<std::future<lx_dim_t>> futures;
  futures.reserve(count);
  for (int i = 0; i < count; ++i) futures.push_back(std::async(std::launch::async, work, i));
  Integers results;
  results.reserve(count);
  for (auto& future : futures) results.push_back(future.get());
  return results;
}

void on_stack_of(size_t bytes, std::packaged_task<void()> task) {
  const auto run = [](void* context) -> void* {
    (*static_cast<decltype(task)*>(context))();
    return nullptr;
  };
  std::future<void> done = task.get_future();
  pthread_attr_t attributes;
  pthread_t thread{};
  pthread_attr_init(&attributes);
  REQUIRE(pthread_attr_setstacksize(&attributes, bytes) == 0);
  REQUIRE(pthread_create(&thread, &attributes, run, &task) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  done.get();
}

TEST_CASE("the last error belongs to its thread, and outlasts calls that succeed") {
  REQUIRE(lx_zeros(dims({-111}), nullptr, nullptr) == LX_INVALID_ARGUMENT);
  const char* mine = lx_last_error();
  std::string at_first, after_failing;
  in_parallel(1, [&](int) {
    at_first = lx_last_error();
    if (lx_zeros(dims({-222}), nullptr, nullptr) != LX_OK) after_failing = lx_last_error();
    return 0;
  });
  CHECK(total(counting({4})) == 6);
  CHECK(at_first.empty());
  CHECK(contains(after_failing, "-222"));
  CHECK(contains(mine, "-111"));
  CHECK(contains(lx_last_error(), "-111"));
}

TEST_CASE("many threads make small and threaded calls at once") {
  const Threads threads(4);
  const Array shared = counting({threaded_size});
  const lx_dim_t live_before = live_bytes();
  const Integers mistakes = in_parallel(8, [&](int thread) {
    lx_dim_t wrong = 0;
    for (lx_dim_t round = 0; round < 200; ++round) {
      wrong += total(full({round}, thread)) != round * thread;
      if (round % 40 != 0) continue;
      const lx_dim_t size = threaded_size - thread;
      wrong += total(slice(shared, {{0, size, 1}})) != triangle(size);
      wrong += total(full({size}, thread, LX_UINT8)) != size * thread;
    }
    return wrong;
  });
  CHECK(mistakes == Integers(8, 0));
  CHECK(live_bytes() == live_before);
}

TEST_CASE("threads run each operator and its gradient at once, on shared and separate arrays") {
  const Threads threads(3);
  const lx_dim_t live_before = live_bytes();
  for (const Operator& each : operators()) {
    for (const uint64_t seed : accepted_seeds(each, calls_of_each, test_seed() << 16)) {
      const RandomCall shared(each, seed, Temper::tame);
      INFO(shared.text());
      const Integers statuses = in_parallel(4, [&](int thread) {
        const bool shares = thread > 0 && !shared.writes_arguments();
        return shares ? shared.run() : RandomCall(each, seed, Temper::tame).run();
      });
      CHECK(statuses == Integers(4, LX_OK));
    }
  }
  CHECK(live_bytes() == live_before);
}

TEST_CASE("threads read one stored array, while its chunks are evicted") {
  const Threads threads(3);
  const Folder folder;
  const lx_dim_t size = two_to(17);
  const Integers chunks{size / 64};
  lx_save_options saving = lx_save_defaults();
  saving.chunks = dims(chunks);
  ok(lx_save((folder / "x.zarr").c_str(), counting({size}), &saving));
  lx_load_options mapping = lx_load_defaults();
  mapping.mode = LX_LOAD_MAP;
  const lx_dim_t live_before = live_bytes();
  Array x = call(lx_load, (folder / "x.zarr").c_str(), &mapping);
  const Integers mistakes = in_parallel(4, [&](int thread) {
    lx_dim_t wrong = 0;
    for (lx_dim_t round = 1; round < 9; ++round) {
      const lx_dim_t count = thread % 2 == 0 ? size : size / round - thread;
      wrong += total(slice(x, {{0, count, 1}})) != triangle(count);
      wrong += elements(slice(x, {{count - 1, count, 1}})) != Integers{count - 1};
    }
    return wrong;
  });
  x.release();
  CHECK(mistakes == Integers(4, 0));
  CHECK(live_bytes() == live_before);
}

TEST_CASE("the thread count may change under running calls") {
  const Threads threads(2);
  const Array x = counting({threaded_size});
  const Integers mistakes = in_parallel(3, [&](int thread) {
    lx_dim_t wrong = 0;
    for (int round = 0; round < 12; ++round) {
      ok(lx_set_threads(1 + (round + thread) % 5));
      wrong += get(call(lx_cumsum, x, nullptr), {-1}).as.integer != triangle(threaded_size);
    }
    return wrong;
  });
  CHECK(mistakes == Integers(3, 0));
}

TEST_CASE("a handle released by another thread gives the right answer or a bad handle") {
  const lx_dim_t size = 20'000, live_before = live_bytes();
  std::atomic<lx_array> current = nullptr;
  const auto replace = [&] {
    lx_array fresh = nullptr;
    ok(lx_arange(lx_int(size), nullptr, &fresh));
    ok(lx_release(current.exchange(fresh)));
    full({size}, -1);  // Spoils the block if it was freed too early.
  };
  replace();
  const Integers mistakes = in_parallel(6, [&](int thread) {
    lx_dim_t wrong = 0;
    for (int round = 0; round < 1000; ++round) {
      if (round % 3 == thread % 3) replace();
      lx_array sum = nullptr;
      const lx_status status = lx_sum(current, nullptr, &sum);
      wrong += status == LX_OK ? total(Array(sum)) != triangle(size) : status != LX_BAD_HANDLE;
    }
    return wrong;
  });
  ok(lx_release(current));
  CHECK(mistakes == Integers(6, 0));
  CHECK(live_bytes() == live_before);
}

TEST_CASE("of threads that release the same handles, one succeeds for each") {
  std::vector<lx_array> handles(20'000);
  for (lx_array& handle : handles) ok(lx_zeros(dims({1}), nullptr, &handle));
  std::atomic<size_t> releases = 0;
  in_parallel(4, [&](int) {
    for (lx_array handle : handles) releases += lx_release(handle) == LX_OK;
    return 0;
  });
  CHECK(releases.load() == handles.size());
}

TEST_CASE("results keep their values while other threads write to the inputs, and store them") {
  const Threads threads(2);
  const lx_dim_t size = two_to(17), live_before = live_bytes();
  for (lx_dim_t round = 0; round < 30; ++round) {
    const Array x = counting({size});
    const Array first = plus(x, 1);
    // One result is stored before a write, and two get a copy of x.
    const Array second = plus(round % 2 == 0 ? first : x, round % 2 == 0 ? 1 : 2);
    const Integers mistakes = in_parallel(5, [&](int thread) {
      lx_dim_t wrong = 0;
      for (int step = 0; step < 3; ++step) {
        if (thread < 2) ok(lx_set(x, dims({thread * (size - 1)}), lx_int(-7)));
        if (thread == 2 && round % 3 == 0) call(lx_evaluate, second, nullptr);
        if (thread > 2) wrong += total(plus(second, step)) != triangle(size) + size * (2 + step);
      }
      return wrong;
    });
    CHECK(mistakes == Integers(5, 0));
    CHECK(total(first) == triangle(size + 1));
  }
  CHECK(live_bytes() == live_before);
}

TEST_CASE("the deepest deferred result fits a 256 KiB stack") {
  const lx_dim_t size = two_to(17), steps = 250;
  Array y = counting({size});
  const MemoryLimit no_room_to_store(live_bytes() + 12 * size);
  lx_dim_t sum = 0;
  on_stack_of(two_to(18), std::packaged_task<void()>([&] {
                for (lx_dim_t step = 0; step < steps; ++step) y = call(lx_negative, y, nullptr);
                sum = total(y);
                y.release();
              }));
  CHECK(sum == triangle(size));
}

TEST_CASE("sort and cumsum fit a 256 KiB stack") {
  const lx_dim_t size = 123'203;
  const Array rising = counting({size}, LX_FLOAT64);
  const Array falling = call(lx_copy, slice(rising, {{LX_NONE, LX_NONE, -1}}), nullptr);
  for (const lx_dim_t count : {1, 4}) {
    const Threads threads(count);
    Array sorted, totals;
    on_stack_of(two_to(18), std::packaged_task<void()>([&] {
                  sorted = call(lx_sort, falling, nullptr);
                  totals = call(lx_cumsum, falling, nullptr);
                }));
    CHECK(total(call(lx_equal, lx_array_value(sorted), lx_array_value(rising), nullptr)) == size);
    CHECK(elements(totals).back() == triangle(size));
  }
}

}  // namespace
}  // namespace lx::test
