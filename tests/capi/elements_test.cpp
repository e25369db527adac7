// Moving scalars and runs of elements across the ABI.
#include "catch.h"
#include "refusal.h"
#include "support.h"

namespace lx::test {
namespace {

TEST_CASE("64-bit integers cross whole") {
  for (const lx_dim_t number : Integers{two_to(53) + 1, INT64_MAX, INT64_MIN, INT64_MIN + 1}) {
    CAPTURE(number);
    const Array x = zeros({1}, LX_INT64);
    ok(lx_set(x, dims({0}), lx_int(number)));
    CHECK(get(x, {0}).as.integer == number);
    CHECK(total(full({1}, number)) == number);
    CHECK(total(call(lx_add, lx_array_value(zeros({1}, LX_INT64)), lx_int(number), nullptr)) ==
          number);
  }
  const Array x = call(lx_full, dims({2}), lx_uint(UINT64_MAX), nullptr);
  ok(lx_set(x, dims({1}), lx_uint(UINT64_MAX - 1)));
  CHECK(dtype_of(x) == LX_UINT64);
  CHECK(get(x, {0}).as.unsigned_integer == UINT64_MAX);
  CHECK(get(x, {1}).as.unsigned_integer == UINT64_MAX - 1);
}

TEST_CASE("neighbours of 2^53 are told apart") {
  const Array x = array_of({two_to(53), two_to(53) + 1});
  CHECK(elements(call(lx_equal, lx_array_value(x), lx_int(two_to(53) + 1), nullptr)) ==
        Integers{0, 1});
  auto options = lx_sum_defaults();
  options.skip = lx_int(two_to(53));
  CHECK(elements(call(lx_sum, x, &options)) == Integers{two_to(53) + 1});
}

TEST_CASE("an element comes with the tag of its dtype") {
  for (lx_dtype dtype = LX_BOOL; dtype <= LX_FLOAT64; ++dtype) {
    CAPTURE(dtype);
    const lx_value one = get(full({}, 1, dtype), {});
    if (dtype >= LX_FLOAT16) {
      CHECK(one.kind == LX_KIND_FLOAT);
      CHECK(one.as.real == 1.0);
    } else {
      CHECK(one.kind == (dtype == LX_BOOL     ? LX_KIND_BOOL
                         : dtype == LX_UINT64 ? LX_KIND_UINT
                                              : LX_KIND_INT));
      CHECK(one.as.integer == 1);
    }
  }
}

TEST_CASE("an index has one number per axis, and may count from the end") {
  const Array x = counting({2, 3});
  CHECK(get(x, {-1, -3}).as.integer == 3);
  CHECK_REFUSED(lx_set(x, dims({1}), lx_int(0)), LX_INVALID_ARGUMENT, "(2, 3)");
  CHECK_REFUSED(lx_set(x, dims({1, 1, 1}), lx_int(0)), LX_INVALID_ARGUMENT, "(2, 3)");
}

// A view of counting({4, 5}) with rows 3 and 1, and columns 0, 2 and 4.
Array strided(lx_array x) { return slice(x, {{3, LX_NONE, -2}, {0, 5, 2}}); }

Integers positions_in(lx_order order) {
  return order == LX_ROW_MAJOR ? Integers{15, 17, 19, 5, 7, 9} : Integers{15, 5, 17, 7, 19, 9};
}

TEST_CASE("every run of a strided view is read and written, in either order") {
  for (const lx_order order : {LX_ROW_MAJOR, LX_COLUMN_MAJOR}) {
    const Integers positions = positions_in(order);
    for (lx_dim_t offset = 0; offset <= 6; ++offset) {
      for (lx_dim_t count = 0; offset + count <= 6; ++count) {
        CAPTURE(order, offset, count);
        const Array x = counting({4, 5});
        const Integers written{-1, -2, -3, -4, -5, -6};
        Integers read(7, -9), expected_read(7, -9), expected_x = elements(x);
        for (lx_dim_t i = 0; i < count; ++i) {
          expected_read[i] = positions[offset + i];
          expected_x[positions[offset + i]] = written[i];
        }
        ok(lx_read(strided(x), order, offset, count, read.data()));
        ok(lx_write(strided(x), order, offset, count, written.data()));
        CHECK(read == expected_read);
        CHECK(elements(x) == expected_x);
      }
    }
  }
}

TEST_CASE("a run is read from beyond 2^32") {
  const lx_dim_t rows = two_to(33), offset = two_to(40) + 5;
  const Array x = call(lx_broadcast_to, counting({251}), dims({rows, 251}), nullptr);
  Integers found(600), expected(600);
  for (lx_dim_t i = 0; i < 600; ++i) expected[i] = (offset + i) % 251;
  ok(lx_read(x, LX_ROW_MAJOR, offset, 600, found.data()));
  CHECK(found == expected);

  found.resize(4);
  ok(lx_read(x, LX_COLUMN_MAJOR, 200 * rows - 2, 4, found.data()));
  CHECK(found == Integers{199, 199, 200, 200});
}

TEST_CASE("a run that leaves the array is refused whole") {
  const Array x = counting({5});
  Integers buffer(8, -9);
  const struct {
    lx_order order;
    lx_dim_t offset, count;
    lx_status status;
    const char* culprit;
  } cases[] = {
      {LX_ROW_MAJOR, 2, 4, LX_OUT_OF_RANGE, "4"},
      {LX_ROW_MAJOR, 6, 0, LX_OUT_OF_RANGE, "6"},
      {LX_ROW_MAJOR, -1, 1, LX_OUT_OF_RANGE, "-1"},
      {LX_ROW_MAJOR, 1, -1, LX_OUT_OF_RANGE, "-1"},
      {LX_COLUMN_MAJOR, two_to(32), 1, LX_OUT_OF_RANGE, "4294967296"},
      {LX_COLUMN_MAJOR, 2, INT64_MAX, LX_OUT_OF_RANGE, "9223372036854775807"},
      {77, 0, 1, LX_INVALID_ARGUMENT, "77"},
  };
  for (const auto& run : cases) {
    CHECK_REFUSED(lx_read(x, run.order, run.offset, run.count, buffer.data()), run.status, "read",
                  run.culprit);
    CHECK_REFUSED(lx_write(x, run.order, run.offset, run.count, buffer.data()), run.status, "write",
                  run.culprit);
  }
  CHECK(buffer == Integers(8, -9));
  CHECK(elements(x) == Integers{0, 1, 2, 3, 4});
}

TEST_CASE("lx_data points at the first element of a view") {
  const Array x = counting({4, 5});
  CHECK(data_of(strided(x)) == static_cast<lx_dim_t*>(data_of(x)) + 15);
  CHECK(strides_of(strided(x)) == Integers{-10, 2});
}

}  // namespace
}  // namespace lx::test
