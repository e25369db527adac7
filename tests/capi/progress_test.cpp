// Progress and cancellation. Nothing here depends on how long a call takes.
#include <algorithm>
#include <functional>
#include <string>
#include <thread>

#include "catch.h"
#include "refusal.h"
#include "support.h"
#include "watcher.h"

namespace lx::test {
namespace {

void check_reports(const Watcher& watcher, const std::string& name) {
  const std::vector<double>& fractions = watcher.fractions;
  REQUIRE_FALSE(fractions.empty());
  CAPTURE(fractions);
  CHECK(std::ranges::is_sorted(fractions));
  CHECK(std::ranges::all_of(fractions, [](double each) { return 0 <= each && each <= 1; }));
  CHECK(watcher.names == std::vector(fractions.size(), name));
  CHECK_FALSE(watcher.ran_elsewhere);
}

// 2^44 elements, which no call gets through unless it is cancelled.
Array endless(lx_array row) {
  return call(lx_broadcast_to, row, dims({two_to(44) / size_of(row), size_of(row)}), nullptr);
}

size_t fingerprint(lx_array x) {
  const std::span<char> bytes = bytes_of(x);
  return std::hash<std::string_view>()({bytes.data(), bytes.size()});
}

// A call too short to report proves nothing, so this doubles the input until `attempt` returns
// true.
void on_growing_input(const std::function<bool(lx_array)>& attempt) {
  auto options = lx_uniform_defaults();
  options.dtype = LX_FLOAT32;
  options.seed = lx_int(1);
  for (lx_dim_t size = two_to(20); size <= two_to(26); size *= 2) {
    if (attempt(call(lx_uniform, dims({size}), &options))) return;
  }
  FAIL("2^26 elements went by with too few reports");
}

using Operation = lx_status (*)(lx_array x, lx_array* results);

const std::pair<const char*, Operation> long_operations[] = {
    {"sort", [](lx_array x, lx_array* results) { return lx_sort(x, nullptr, results); }},
    {"argsort", [](lx_array x, lx_array* results) { return lx_argsort(x, nullptr, results); }},
    {"topk",
     [](lx_array x, lx_array* results) {
       return lx_topk(x, size_of(x) / 2, nullptr, results, results + 1);
     }},
    {"cumsum",
     [](lx_array x, lx_array* results) {
       // Reading backwards and widening keeps a scan, at this size, longer than a report's
       // interval.
       auto options = lx_cumsum_defaults();
       options.dtype = LX_FLOAT64;
       return lx_cumsum(slice(x, {{LX_NONE, LX_NONE, -1}}), &options, results);
     }},
};

TEST_CASE("a sum over 2^44 elements reports on the calling thread, and stops when told") {
  const Array row = counting({1024});
  const Array x = endless(row);
  for (const lx_dim_t count : {1, 4}) {
    const Threads threads(count);
    {
      const Watcher watcher([](size_t reports) { return reports == 8; });
      CHECK_REFUSED(lx_sum(x, nullptr, result), LX_CANCELLED, "sum", "cancel");
      check_reports(watcher, "sum");
      CHECK(watcher.fractions.size() == 8);
      CHECK(watcher.fractions.back() < 0.5);
    }
    CHECK(total(row) == triangle(1024));
    CHECK(total(counting({threaded_size})) == triangle(threaded_size));
  }
}

TEST_CASE("argmax and topk over 2^44 elements stop when told") {
  const Array x = call(lx_broadcast_to, counting({1}), dims({two_to(44)}), nullptr);
  const Watcher watcher(at_once);
  CHECK_REFUSED(lx_argmax(x, nullptr, result), LX_CANCELLED, "argmax");
  CHECK_REFUSED(lx_topk(x, 3, nullptr, result, result + 1), LX_CANCELLED, "topk");
}

TEST_CASE("a cancelled call leaves its input intact and frees what it took") {
  for (const auto& operation : long_operations) {
    for (const lx_dim_t count : {1, 2}) {
      CAPTURE(operation.first, count);
      const Threads threads(count);
      on_growing_input([&](lx_array x) {
        const size_t input_before = fingerprint(x);
        const lx_dim_t live_before = live_bytes();
        const Watcher watcher(at_once);
        lx_array handles[2] = {};
        const lx_status status = operation.second(x, handles);
        const Array results[] = {Array(handles[0]), Array(handles[1])};
        if (watcher.fractions.empty()) return false;
        CHECK(status == LX_CANCELLED);
        CHECK((!results[0] && !results[1]));
        CHECK(live_bytes() == live_before);
        CHECK(fingerprint(x) == input_before);
        return true;
      });
    }
  }
}

TEST_CASE("progress never falls over the passes of a call") {
  const Threads threads(1);
  for (const auto& operation : long_operations) {
    CAPTURE(operation.first);
    on_growing_input([&](lx_array x) {
      const Watcher watcher(never);
      lx_array handles[2] = {};
      ok(operation.second(x, handles));
      const Array results[] = {Array(handles[0]), Array(handles[1])};
      if (watcher.fractions.size() < 2) return false;
      check_reports(watcher, operation.first);
      return true;
    });
  }
}

TEST_CASE("the callback may call the library") {
  const Threads threads(4);
  const Array x = endless(counting({1024}));
  const Array other = counting({threaded_size});
  Integers totals;
  bool inside = false;
  const Watcher watcher([&](size_t) {
    if (std::exchange(inside, true)) return false;
    totals.push_back(total(other));
    CHECK(lx_zeros(dims({-1}), nullptr, nullptr) == LX_INVALID_ARGUMENT);
    inside = false;
    return totals.size() == 3;
  });
  CHECK_REFUSED(lx_sum(x, nullptr, result), LX_CANCELLED, "sum", "cancel");
  CHECK(totals == Integers(3, triangle(threaded_size)));
}

TEST_CASE("a running call keeps its operand alive") {
  Integers memory(1024, 1);
  int deletions = 0, deletions_during_call = 0;
  Array x = endless(call(lx_wrap, memory.data(), LX_INT64, dims({1024}), nullptr, lx_cpu(), true,
                         count_deletion, &deletions));
  const Watcher watcher([&](size_t reports) {
    x.release();
    deletions_during_call += deletions;
    return reports == 3;
  });
  CHECK(lx_sum(x, nullptr, nullptr) == LX_CANCELLED);
  CHECK(deletions_during_call == 0);
  CHECK(deletions == 1);
}

TEST_CASE("a callback hears only of its own thread's calls") {
  const Array x = endless(counting({1024}));
  const Watcher mine(at_once);
  lx_status status = LX_OK;
  std::thread([&] {
    const Watcher theirs([](size_t reports) { return reports == 3; });
    status = lx_sum(x, nullptr, nullptr);
  }).join();
  CHECK(status == LX_CANCELLED);
  CHECK(mine.fractions.empty());
}

}  // namespace
}  // namespace lx::test
