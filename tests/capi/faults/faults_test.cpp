// Every operator with its gradient, and the file calls, with each of the caller's faults.
#include "faults.h"

#include <filesystem>
#include <functional>
#include <string>
#include <utility>

#include "catch.h"
#include "random_call.h"

namespace lx::test {
namespace {

// A call that gets past a fault, as by trying again, must still give the right answer. So must the
// last one, which meets none.
void check_operators(Fault fault, lx_status expected) {
  const lx_dim_t live_before = live_bytes();
  int64_t failures = 0;
  for (const Operator& each : operators()) {
    for (const uint64_t seed : accepted_seeds(each, calls_of_each, test_seed() << 16)) {
      INFO(RandomCall(each, seed, Temper::tame).text());
      std::string right;
      bool reached = true;
      for (int64_t nth = -1; nth <= 0 || reached; ++nth) {
        const RandomCall call(each, seed, Temper::tame);
        RandomCall::Outcome outcome;
        lx_status status = lx_seed(seed);
        reached = fault(nth < 0 ? INT64_MAX : nth, [&] { status = call.run(outcome); });
        if (nth < 0) right = call.evidence(outcome);
        failures += status != LX_OK;
        if (status == LX_OK ? call.evidence(outcome) != right : !reached || status != expected)
          FAIL_CHECK("fault " << nth << ": " << lx_status_name(status) << ", " << lx_last_error());
      }
      REQUIRE(live_bytes() == live_before);
    }
  }
  CHECK(failures > lx_operator_count());
}

// Calls `attempt` with each fault in turn, and then `check` with its status.
void sweep(Fault fault, lx_status expected, const std::function<lx_status()>& attempt,
           const std::function<void(bool succeeded)>& check) {
  lx_status status = LX_OK;
  bool reached = true;
  for (int64_t nth = 0; reached; ++nth) {
    reached = fault(nth, [&] { status = attempt(); });
    CAPTURE(nth, lx_last_error());
    CHECK((status == LX_OK || status == expected));
    check(status == LX_OK);
  }
  CHECK(status == LX_OK);
}

void check_reading(Fault fault, lx_status expected, const char* path, lx_dim_t size) {
  lx_array loaded = nullptr;
  sweep(
      fault, expected, [&] { return lx_load(path, nullptr, &loaded); },
      [&](bool succeeded) { CHECK((!succeeded || total(Array(loaded)) == triangle(size))); });

  lx_member_info* infos = nullptr;
  lx_dim_t count = 0;
  sweep(
      fault, expected, [&] { return lx_members(path, nullptr, &infos, &count); },
      [&](bool succeeded) {
        CHECK((succeeded ? !infos->refusal && infos->shape.items[0] == size : !infos));
        lx_free_member_infos(std::exchange(infos, nullptr));
      });

  lx_texts labels{};
  sweep(
      fault, expected, [&] { return lx_load_labels(path, 0, nullptr, &labels); },
      [&](bool) { lx_free_texts(std::exchange(labels, {})); });
}

// Each failed save must leave the folder as it was.
void check_files(Fault fault, lx_status expected) {
  namespace fs = std::filesystem;
  std::string folder = fs::temp_directory_path() / "longaxis-faults-XXXXXX";
  REQUIRE(mkdtemp(folder.data()));
  const lx_dim_t size = 5000;
  const Array earlier = full({3}, 1), x = counting({size});
  const lx_dim_t live_before = live_bytes();

  for (const char* name : {"/x.npy", "/x.npz", "/x.safetensors", "/x.csv", "/x.zarr"}) {
    CAPTURE(name);
    const std::string file = folder + name;
    const char* path = file.c_str();
    ok(lx_save(path, earlier, nullptr));
    sweep(
        fault, expected, [&] { return lx_save(path, x, nullptr); },
        [&](bool succeeded) {
          CHECK(total(call(lx_load, path, nullptr)) == (succeeded ? triangle(size) : 3));
          CHECK(std::distance(fs::directory_iterator(folder), {}) == 1);
          if (succeeded) ok(lx_save(path, earlier, nullptr));
        });
    ok(lx_save(path, x, nullptr));
    check_reading(fault, expected, path, size);
    CHECK(live_bytes() == live_before);
    fs::remove_all(file);
  }
  fs::remove(folder);
}

TEST_CASE("any one allocation may fail") { check_operators(fail_one_allocation, LX_OUT_OF_MEMORY); }

TEST_CASE("memory may run out for good at any allocation") {
  check_operators(fail_all_allocations, LX_OUT_OF_MEMORY);
}

TEST_CASE("a call may be cancelled at any poll") { check_operators(cancel_at_poll, LX_CANCELLED); }

TEST_CASE("a file call may meet any of those faults") {
  check_files(fail_one_allocation, LX_OUT_OF_MEMORY);
  check_files(fail_all_allocations, LX_OUT_OF_MEMORY);
  check_files(cancel_at_poll, LX_CANCELLED);
}

}  // namespace
}  // namespace lx::test
