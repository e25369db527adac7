// Options structs, as callers built against this, an older and a newer header pass them.
#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

#include "catch.h"
#include "refusal.h"
#include "support.h"

namespace lx::test {
namespace {

TEST_CASE("null options and the initializer give the same defaults") {
  const Array x = counting({2, 3});
  const auto sum = lx_sum_defaults();
  const auto cumsum = lx_cumsum_defaults();
  const auto mask = lx_topk_mask_defaults();
  for (const bool given : {false, true}) {
    CHECK(elements(call(lx_sum, x, given ? &sum : nullptr)) == Integers{15});
    CHECK(elements(call(lx_cumsum, x, given ? &cumsum : nullptr)) == Integers{0, 1, 3, 6, 10, 15});
    CHECK(elements(call(lx_topk_mask, x, 1, given ? &mask : nullptr)) ==
          Integers{0, 0, 1, 0, 0, 1});
  }
  CHECK(dtype_of(call(lx_zeros, dims({1}), nullptr)) == LX_FLOAT64);
}

TEST_CASE("0 is a real axis, a real skip and a real seed") {
  auto cumsum = lx_cumsum_defaults();
  cumsum.axis = 0;
  CHECK(elements(call(lx_cumsum, counting({2, 2}), &cumsum)) == Integers{0, 1, 2, 4});

  auto min = lx_min_defaults();
  min.skip = lx_int(0);
  CHECK(elements(call(lx_min, counting({3}), &min)) == Integers{1});

  auto randint = lx_randint_defaults();
  randint.seed = lx_int(0);
  const auto draw = [&] {
    return elements(call(lx_randint, dims({4}), lx_int(0), lx_int(two_to(62)), &randint));
  };
  const Integers first = draw();
  CHECK(draw() == first);
}

TEST_CASE("an empty list of axes is not the same as none") {
  auto options = lx_sum_defaults();
  options.axis = lx_dims_of(nullptr, 0);
  CHECK(shape_of(call(lx_sum, counting({2, 3}), &options)) == Integers{2, 3});
}

TEST_CASE("a shorter struct takes the defaults for the fields that it lacks") {
  const Array x = counting({2, 2});
  auto options = lx_cumsum_defaults();
  options.axis = 0;
  options.dtype = LX_INT16;
  options.reverse = true;
  options.skip = lx_int(3);
  options.out = stale_handle();

  const struct {
    size_t size;
    lx_dtype dtype;
    Integers totals;
  } cases[] = {
      {offsetof(lx_cumsum_options, axis), LX_INT64, {0, 1, 3, 6}},
      {offsetof(lx_cumsum_options, dtype), LX_INT64, {0, 1, 2, 4}},
      {offsetof(lx_cumsum_options, reverse), LX_INT16, {0, 1, 2, 4}},
      {offsetof(lx_cumsum_options, reverse) + sizeof(bool), LX_INT16, {2, 4, 2, 3}},
      {offsetof(lx_cumsum_options, out), LX_INT16, {2, 1, 2, 0}},
  };
  for (const auto& older : cases) {
    CAPTURE(older.size);
    options.struct_size = older.size;
    // The copy ends where the older struct did, so that ASan sees a read beyond it.
    std::vector<std::byte> cut(older.size);
    std::memcpy(cut.data(), &options, older.size);
    for (const auto* given : {&options, reinterpret_cast<lx_cumsum_options*>(cut.data())}) {
      const Array totals = call(lx_cumsum, x, given);
      CHECK(dtype_of(totals) == older.dtype);
      CHECK(elements(totals) == older.totals);
    }
  }
}

TEST_CASE("a struct that was zeroed instead of initialized is refused") {
  const Array x = counting({3});
  const lx_sum_options sum{};
  const lx_slice_options no_fields{};
  CHECK_REFUSED(lx_sum(x, &sum, result), LX_INVALID_ARGUMENT, "sum", "size", "0");
  CHECK_REFUSED(lx_slice(x, {}, &no_fields, result), LX_INVALID_ARGUMENT, "slice", "size", "0");
}

TEST_CASE("a longer struct is unsupported") {
  struct {
    lx_sum_options known = lx_sum_defaults();
    lx_dim_t added_later = 1;
  } newer;
  newer.known.struct_size = sizeof newer;
  CHECK_REFUSED(lx_sum(counting({3}), &newer.known, result), LX_UNSUPPORTED, "sum",
                std::to_string(sizeof newer));
}

}  // namespace
}  // namespace lx::test
