// What the library says about itself.
#include <set>
#include <string>

#include "catch.h"
#include "refusal.h"
#include "support.h"

namespace lx::test {
namespace {

TEST_CASE("the version is the project's") { CHECK(std::string(lx_version()) == LONGAXIS_VERSION); }

TEST_CASE("every status has a name of its own") {
  std::set<std::string> names{"", "unknown"};
  for (lx_status status = LX_OK; status <= LX_INTERNAL_ERROR; ++status) {
    CHECK(names.insert(lx_status_name(status)).second);
  }
  CHECK(std::string(lx_status_name(LX_OUT_OF_RANGE)) == "out of range");
  for (const lx_status other : {-1, LX_INTERNAL_ERROR + 1, INT32_MIN, INT32_MAX}) {
    CHECK(std::string(lx_status_name(other)) == "unknown");
  }
}

TEST_CASE("every dtype has its name and size") {
  const std::pair<std::string, lx_dim_t> expected[] = {
      {"bool", 1},     {"int8", 1},    {"int16", 2},  {"int32", 4},  {"int64", 8},
      {"uint8", 1},    {"uint16", 2},  {"uint32", 4}, {"uint64", 8}, {"float16", 2},
      {"bfloat16", 2}, {"float32", 4}, {"float64", 8}};
  for (lx_dtype dtype = LX_BOOL; dtype <= LX_FLOAT64; ++dtype) {
    const char* name = "";
    lx_dim_t item_bytes = 0;
    ok(lx_dtype_describe(dtype, &name, nullptr));
    ok(lx_dtype_describe(dtype, nullptr, &item_bytes));
    CHECK(name == expected[dtype].first);
    CHECK(item_bytes == expected[dtype].second);
  }
  CHECK_REFUSED(lx_dtype_describe(13, nullptr, nullptr), LX_INVALID_ARGUMENT, "dtype", "13");
  CHECK_REFUSED(lx_dtype_describe(LX_NO_DTYPE, nullptr, nullptr), LX_INVALID_ARGUMENT, "-1");
}

TEST_CASE("the SIMD target is one that the header names") {
  const char* name = "";
  ok(lx_simd_target(&name));
  CHECK(std::set<std::string>{"avx512", "avx2", "neon", "baseline"}.contains(name));
}

TEST_CASE("the thread count is 1 to 1024, and 0 restores the default") {
  const auto threads = [] {
    lx_dim_t count = 0;
    ok(lx_threads(&count));
    return count;
  };
  const lx_dim_t by_default = threads();
  CHECK(by_default >= 1);
  for (const lx_dim_t count : {1, 3, 1024}) {
    ok(lx_set_threads(count));
    CHECK(threads() == count);
  }
  CHECK_REFUSED(lx_set_threads(-3), LX_INVALID_ARGUMENT, "-3");
  CHECK_REFUSED(lx_set_threads(1025), LX_INVALID_ARGUMENT, "1025");
  CHECK_REFUSED(lx_set_threads(two_to(32) + 2), LX_INVALID_ARGUMENT, "4294967298");
  CHECK(threads() == 1024);
  ok(lx_set_threads(0));
  CHECK(threads() == by_default);
}

}  // namespace
}  // namespace lx::test
