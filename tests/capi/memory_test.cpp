// Live bytes, the budget, and the reuse of freed blocks.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "catch.h"
#include "refusal.h"
#include "support.h"

namespace lx::test {
namespace {

constexpr lx_dim_t mebibyte = two_to(20);

// Filled by hand, so that it takes no scratch from the budget.
Array dirty(lx_dim_t bytes) {
  auto options = lx_empty_defaults();
  options.dtype = LX_UINT8;
  Array x = call(lx_empty, dims({bytes}), &options);
  std::memset(data_of(x), 255, bytes);
  return x;
}

TEST_CASE("live bytes count an array once, however many views it has") {
  const lx_dim_t before = live_bytes();
  Array x = dirty(8 * mebibyte);
  const lx_dim_t with_array = live_bytes();
  CHECK(with_array > before + 8 * mebibyte);
  CHECK(with_array < before + 8 * mebibyte + 1024);
  Array view = slice(x, {{0, 10, 2}});
  CHECK(live_bytes() == with_array + handle_bytes());
  x.release();
  view.release();
  CHECK(live_bytes() == before);
}

TEST_CASE("an allocation past the budget is refused with both figures") {
  const MemoryLimit limit(50'000'000);
  const Array x = dirty(30'000'000);
  CHECK_REFUSED(lx_zeros(dims({7'000'001}), nullptr, result), LX_OUT_OF_MEMORY, "zeros", "56000008",
                "50000000");
  CHECK_REFUSED(lx_copy(x, nullptr, result), LX_OUT_OF_MEMORY, "copy", "30000000", "50000000");
  CHECK_REFUSED(lx_cumsum(x, nullptr, result), LX_OUT_OF_MEMORY, "cumsum", "240000000");
  CHECK(total(x) == lx_dim_t{255} * 30'000'000);
}

TEST_CASE("a first result is freed when there is no room for the second") {
  const Array x = dirty(4 * mebibyte);
  const MemoryLimit limit(live_bytes() + 16 * mebibyte);
  CHECK_REFUSED(lx_topk(x, 4 * mebibyte, nullptr, result, result + 1), LX_OUT_OF_MEMORY, "topk");
}

TEST_CASE("out is untouched when there is no room for a temporary") {
  const Array x = counting({mebibyte});
  const Array backwards = slice(x, {{LX_NONE, LX_NONE, -1}});
  const MemoryLimit limit(live_bytes() + mebibyte);
  auto options = lx_cumsum_defaults();
  options.out = x;
  CHECK_REFUSED(lx_cumsum(backwards, &options, result), LX_OUT_OF_MEMORY, "cumsum");
  CHECK(total(x) == triangle(mebibyte));
}

TEST_CASE("whatever the budget, a call writes all of out or none of it") {
  const lx_dim_t size = 300'000;
  const Array x = slice(counting({size}), {{LX_NONE, LX_NONE, -1}});
  const Array longer = counting({size + 1});
  const lx_value input = lx_array_value(x);
  const std::pair<const char*, std::vector<lx_argument>> calls[] = {
      {"sort", {{"x", input}}},
      {"argsort", {{"x", input}}},
      {"cumsum", {{"x", input}}},
      {"take", {{"x", input}, {"indices", input}}},
      {"delete", {{"x", lx_array_value(longer)}, {"where", lx_int(5)}}},
  };
  for (auto [name, arguments] : calls) {
    const Array out = full({size}, -1);
    arguments.push_back({"out", lx_array_value(out)});
    lx_status status = LX_OUT_OF_MEMORY;
    for (lx_dim_t room = 1; status == LX_OUT_OF_MEMORY; room += room / 2 + 1) {
      INFO(name << " with " << room << " bytes to spare");
      REQUIRE(total(out) == -size);
      const MemoryLimit limit(live_bytes() + room);
      lx_array result = nullptr;
      status = lx_invoke(name, arguments.data(), std::ssize(arguments), &result, 1);
      lx_release(result);
    }
    CHECK(status == LX_OK);
    CHECK(elements(call(lx_min, out, nullptr)).front() >= 0);
  }
}

TEST_CASE("memory that the system cannot give is refused whatever the budget") {
  const MemoryLimit limit(INT64_MAX);
  auto bytes = lx_empty_defaults();
  bytes.dtype = LX_UINT8;
  for (const lx_dim_t size : Integers{two_to(62), INT64_MAX}) {
    CHECK_REFUSED(lx_empty(dims({size}), &bytes, result), LX_OUT_OF_MEMORY, std::to_string(size));
  }
}

TEST_CASE("a budget below what is live refuses new arrays and spares the old") {
  const Array x = counting({mebibyte});
  const MemoryLimit limit(mebibyte);
  CHECK_REFUSED(lx_zeros(dims({1000}), nullptr, result), LX_OUT_OF_MEMORY, "8000");
  CHECK_REFUSED(lx_set_memory_limit(-5), LX_INVALID_ARGUMENT, "-5");
  CHECK(get(slice(x, {{7, 9, 1}}), {1}).as.integer == 8);
}

TEST_CASE("freed blocks never cause a refusal") {
  const MemoryLimit limit(live_bytes() + 64 * mebibyte + 3 * handle_bytes());
  for (const lx_dim_t first : {40, 64, 8, 33, 62, 2, 48}) {
    CAPTURE(first);
    Array parts[2];
    CHECK_NOTHROW(parts[0] = dirty(first * mebibyte));
    CHECK_NOTHROW(parts[1] = zeros({(64 - first) * mebibyte}, LX_UINT8));
  }
}

TEST_CASE("zeros are zero after a dirty block was freed") {
  for (const lx_dim_t bytes :
       Integers{1, 100, 4096, 100'000, mebibyte, 2 * mebibyte + 1, 32 * mebibyte}) {
    CAPTURE(bytes);
    dirty(bytes).release();
    CHECK(total(zeros({bytes}, LX_UINT8)) == 0);
  }
}

TEST_CASE("zeros touches no memory") {
  dirty(64 * mebibyte).release();
  const Array x = zeros({64 * mebibyte}, LX_UINT8);
  const std::span<char> bytes = bytes_of(x);
  std::vector<unsigned char> pages(bytes.size() / sysconf(_SC_PAGESIZE));
  REQUIRE(mincore(bytes.data(), bytes.size(), pages.data()) == 0);
  CHECK(std::ranges::count_if(pages, [](unsigned char page) { return page & 1; }) == 0);
}

}  // namespace
}  // namespace lx::test
