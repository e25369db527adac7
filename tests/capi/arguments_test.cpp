// Arguments that make no sense. Values just past 2^32 would be valid if cut to 32 bits.
#include <cmath>
#include <string>

#include "catch.h"
#include "refusal.h"
#include "support.h"

namespace lx::test {
namespace {

TEST_CASE("a negative extent is refused") {
  const Array x = counting({1});
  CHECK_REFUSED(lx_empty(dims({3, -7}), nullptr, result), LX_INVALID_ARGUMENT, "empty", "-7");
  CHECK_REFUSED(lx_zeros(dims({0, -1}), nullptr, result), LX_INVALID_ARGUMENT, "zeros", "-1");
  CHECK_REFUSED(lx_ones(dims({-2, -3}), nullptr, result), LX_INVALID_ARGUMENT, "ones", "-2");
  CHECK_REFUSED(lx_uniform(dims({INT64_MIN}), nullptr, result), LX_INVALID_ARGUMENT, "uniform",
                "-9223372036854775808");
  CHECK_REFUSED(lx_broadcast_to(x, dims({-4}), nullptr, result), LX_INVALID_ARGUMENT, "-4");
  CHECK_REFUSED(lx_reshape(x, dims({-5}), nullptr, result), LX_INVALID_ARGUMENT, "reshape", "-5");
}

TEST_CASE("a size past 2^63 - 1 bytes is an overflow") {
  auto bytes = lx_empty_defaults();
  bytes.dtype = LX_UINT8;
  CHECK_REFUSED(lx_empty(dims({two_to(32), two_to(32)}), &bytes, result), LX_OVERFLOW, "empty",
                "4294967296");
  CHECK_REFUSED(lx_empty(dims({2, 4, two_to(29), two_to(29)}), nullptr, result), LX_OVERFLOW,
                "536870912");
  CHECK_REFUSED(lx_zeros(dims({0, two_to(60)}), nullptr, result), LX_OVERFLOW,
                "1152921504606846976");
  CHECK_REFUSED(lx_broadcast_to(counting({1}), dims({two_to(60)}), nullptr, result), LX_OVERFLOW,
                "1152921504606846976");
}

TEST_CASE("a result that would pass 2^63 - 1 bytes is an overflow") {
  const Array one = zeros({1}, LX_UINT8);
  const Array longest = call(lx_broadcast_to, one, dims({INT64_MAX}), nullptr);
  const Array column = call(lx_broadcast_to, one, dims({two_to(32), 1}), nullptr);
  const Array row = call(lx_transpose, column, nullptr);
  const lx_array parts[] = {longest, one};
  CHECK(size_of(longest) == INT64_MAX);
  CHECK_REFUSED(lx_add(lx_array_value(column), lx_array_value(row), nullptr, result), LX_OVERFLOW,
                "add", "4294967296");
  CHECK_REFUSED(lx_astype(longest, LX_INT16, nullptr, result), LX_OVERFLOW, "9223372036854775807");
  CHECK_REFUSED(lx_cumsum(longest, nullptr, result), LX_OVERFLOW, "9223372036854775807");
  CHECK_REFUSED(lx_concat({parts, 2}, nullptr, result), LX_OVERFLOW, "concat");
  CHECK_REFUSED(lx_insert(longest, lx_int(0), lx_int(1), nullptr, result), LX_OVERFLOW, "insert");
}

TEST_CASE("rank 32 is the most") {
  const Array x = zeros(Integers(32, 1), LX_INT8);
  const lx_subscript new_axis{LX_SUBSCRIPT_NEW_AXIS, {}};
  CHECK(shape_of(x) == Integers(32, 1));
  CHECK_REFUSED(lx_zeros(dims(Integers(33, 1)), nullptr, result), LX_INVALID_ARGUMENT, "33");
  CHECK_REFUSED(lx_reshape(x, dims(Integers(33, 1)), nullptr, result), LX_INVALID_ARGUMENT, "33");
  CHECK_REFUSED(lx_slice(x, {&new_axis, 1}, nullptr, result), LX_INVALID_ARGUMENT, "33");
  auto along = lx_take_defaults();
  along.axis = 0;
  CHECK_REFUSED(lx_take(x, zeros({1, 1}, LX_INT64), &along, result), LX_INVALID_ARGUMENT, "33");
}

TEST_CASE("a list's count is checked before its items are read") {
  const Array x = counting({3});
  const lx_dim_t extent = 1;
  CHECK_REFUSED(lx_zeros({&extent, -2}, nullptr, result), LX_INVALID_ARGUMENT, "-2");
  CHECK_REFUSED(lx_zeros({&extent, two_to(32) + 1}, nullptr, result), LX_INVALID_ARGUMENT,
                "4294967297");
  CHECK_REFUSED(lx_slice(x, {nullptr, -2}, nullptr, result), LX_INVALID_ARGUMENT, "-2");
  CHECK_REFUSED(lx_concat({nullptr, -2}, nullptr, result), LX_INVALID_ARGUMENT, "-2");
  CHECK_REFUSED(lx_concat({nullptr, 0}, nullptr, result), LX_INVALID_ARGUMENT, "concat");
}

TEST_CASE("an axis is given once") {
  const Array x = counting({2, 3});
  const Integers twice{1, -1};
  auto sum = lx_sum_defaults();
  auto transpose = lx_transpose_defaults();
  sum.axis = transpose.axes = dims(twice);
  CHECK_REFUSED(lx_sum(x, &sum, result), LX_INVALID_ARGUMENT, "sum", "1");
  CHECK_REFUSED(lx_transpose(x, &transpose, result), LX_INVALID_ARGUMENT, "transpose", "1");
}

TEST_CASE("k runs from 0 to the extent of the axis") {
  const Array x = counting({3, 10});
  for (const lx_dim_t k : Integers{-1, 11, two_to(32) + 1, INT64_MAX}) {
    const std::string text = std::to_string(k);
    CHECK_REFUSED(lx_topk(x, k, nullptr, result, result + 1), LX_OUT_OF_RANGE, "topk", text);
    CHECK_REFUSED(lx_topk_mask(x, k, nullptr, result), LX_OUT_OF_RANGE, "topk_mask", text);
  }
  CHECK(total(call(lx_topk_mask, x, 0, nullptr)) == 0);
  CHECK(total(call(lx_topk_mask, x, 10, nullptr)) == 30);
}

TEST_CASE("an index out of range is refused, and nothing is half written") {
  const Array x = counting({5});
  const Array out = full({3}, -9);
  auto into_out = lx_take_defaults();
  into_out.out = out;
  for (const lx_dim_t index : Integers{6, -6, two_to(32) + 1, INT64_MAX, INT64_MIN + 1}) {
    const std::string text = std::to_string(index);
    const Array last_is_bad = array_of({0, 1, index});
    const lx_subscript subscript{LX_SUBSCRIPT_INDEX, {index, LX_NONE, LX_NONE}};
    lx_value value = lx_int(-9);
    CHECK_REFUSED(lx_get(x, dims({index}), &value), LX_OUT_OF_RANGE, "get", text);
    CHECK_REFUSED(lx_set(x, dims({index}), value), LX_OUT_OF_RANGE, "set", text);
    CHECK_REFUSED(lx_slice(x, {&subscript, 1}, nullptr, result), LX_OUT_OF_RANGE, "slice", text);
    CHECK_REFUSED(lx_assign(x, {&subscript, 1}, value, nullptr), LX_OUT_OF_RANGE, "assign", text);
    CHECK_REFUSED(lx_take(x, last_is_bad, &into_out, result), LX_OUT_OF_RANGE, "take", text);
    CHECK_REFUSED(lx_scatter_add(x, last_is_bad, value, nullptr), LX_OUT_OF_RANGE, text);
    for (const lx_value where : {lx_int(index), lx_array_value(last_is_bad)}) {
      CHECK_REFUSED(lx_insert(x, where, value, nullptr, result), LX_OUT_OF_RANGE, "insert", text);
      CHECK_REFUSED(lx_delete(x, where, nullptr, result), LX_OUT_OF_RANGE, "delete", text);
    }
    CHECK(value.as.integer == -9);
  }
  CHECK_REFUSED(lx_set(x, dims({5}), lx_int(0)), LX_OUT_OF_RANGE, "5");
  CHECK(elements(x) == Integers{0, 1, 2, 3, 4});
  CHECK(elements(out) == Integers{-9, -9, -9});
}

TEST_CASE("a uint64 index past 2^63 does not count from the end") {
  const Array x = counting({5});
  const Array index = call(lx_astype, array_of({-1}), LX_UINT64, nullptr);
  CHECK_REFUSED(lx_take(x, index, nullptr, result), LX_OUT_OF_RANGE, "18446744073709551615");
}

TEST_CASE("a malformed subscript is refused") {
  const Array x = counting({5});
  const lx_subscript unknown{77, {}};
  const lx_subscript no_step{LX_SUBSCRIPT_RANGE, {0, 5, 0}};
  const lx_subscript ellipses[] = {{LX_SUBSCRIPT_ELLIPSIS, {}}, {LX_SUBSCRIPT_ELLIPSIS, {}}};
  CHECK_REFUSED(lx_slice(x, {&unknown, 1}, nullptr, result), LX_INVALID_ARGUMENT, "77");
  CHECK_REFUSED(lx_slice(x, {&no_step, 1}, nullptr, result), LX_INVALID_ARGUMENT, "step", "0");
  CHECK_REFUSED(lx_slice(x, {ellipses, 2}, nullptr, result), LX_INVALID_ARGUMENT, "ellips");
}

TEST_CASE("shapes and dtypes that do not fit are named") {
  const Array x = counting({2, 3});
  const Array y = counting({4});
  const Array unsigned_x = counting({2, 3}, LX_UINT64);
  const lx_array both[] = {x, y};
  CHECK_REFUSED(lx_add(lx_array_value(x), lx_array_value(y), nullptr, result), LX_INVALID_ARGUMENT,
                "add", "(2, 3)", "(4");
  CHECK_REFUSED(lx_add(lx_array_value(x), lx_array_value(unsigned_x), nullptr, result),
                LX_INVALID_ARGUMENT, " int64", "uint64");
  CHECK_REFUSED(lx_reshape(x, dims({7}), nullptr, result), LX_INVALID_ARGUMENT, "(2, 3)", "(7");
  CHECK_REFUSED(lx_concat({both, 2}, nullptr, result), LX_INVALID_ARGUMENT, "(2, 3)", "(4");
  CHECK_REFUSED(lx_take(x, counting({2}, LX_FLOAT32), nullptr, result), LX_INVALID_ARGUMENT,
                "indices", "float32");
  CHECK_REFUSED(lx_argmax(counting({0, 3}), nullptr, result), LX_INVALID_ARGUMENT, "(0, 3)");
}

TEST_CASE("a scalar that an integer dtype cannot hold is an overflow") {
  const Array x = counting({3}, LX_UINT8);
  auto fill_x = lx_full_defaults();
  fill_x.out = x;
  const std::pair<lx_value, const char*> cases[] = {{lx_int(300), "300"},
                                                    {lx_int(-1), "-1"},
                                                    {lx_int(two_to(32)), "4294967296"},
                                                    {lx_float(1.5), "1.5"},
                                                    {lx_float(NAN), "nan"},
                                                    {lx_uint(UINT64_MAX), "18446744073709551615"}};
  for (const auto& each : cases) {
    CHECK_REFUSED(lx_set(x, dims({0}), each.first), LX_OVERFLOW, each.second, "uint8");
    CHECK_REFUSED(lx_assign(x, {}, each.first, nullptr), LX_OVERFLOW, each.second, "uint8");
    CHECK_REFUSED(lx_full(dims({3}), each.first, &fill_x, result), LX_OVERFLOW, each.second);
  }
  CHECK(elements(x) == Integers{0, 1, 2});
}

TEST_CASE("a value of the wrong kind is refused") {
  const Array x = counting({3});
  lx_value untagged = lx_int(1);
  untagged.kind = 77;
  for (const lx_value value : {lx_none(), lx_range_value({0, 1, 1}), untagged}) {
    CHECK_REFUSED(lx_set(x, dims({0}), value), LX_INVALID_ARGUMENT, "set", "value");
    CHECK_REFUSED(lx_full(dims({3}), value, nullptr, result), LX_INVALID_ARGUMENT, "fill_value");
    CHECK_REFUSED(lx_assign(x, {}, value, nullptr), LX_INVALID_ARGUMENT, "values");
  }
  CHECK_REFUSED(lx_set(x, dims({0}), untagged), LX_INVALID_ARGUMENT, "77");
  CHECK_REFUSED(lx_delete(x, lx_float(1.5), nullptr, result), LX_INVALID_ARGUMENT, "where");
  CHECK(elements(x) == Integers{0, 1, 2});
}

TEST_CASE("a read-only array is never written") {
  const Array x = counting({3});
  const Array mask = full({3}, 1, LX_BOOL);
  const Array views[] = {read_only_view(x), slice(read_only_view(x), {{0, 3, 1}})};
  const lx_dim_t nine = 9;
  for (const Array& view : views) {
    CHECK(is_read_only(view));
    CHECK_REFUSED(lx_set(view, dims({0}), lx_int(9)), LX_READ_ONLY, "set", "read-only");
    CHECK_REFUSED(lx_write(view, LX_ROW_MAJOR, 0, 1, &nine), LX_READ_ONLY, "write", "read-only");
    CHECK_REFUSED(lx_assign(view, {}, lx_int(9), nullptr), LX_READ_ONLY, "assign", "read-only");
    CHECK_REFUSED(lx_mask_assign(view, mask, lx_int(9), nullptr), LX_READ_ONLY, "read-only");
    CHECK_REFUSED(lx_scatter_add(view, x, lx_int(9), nullptr), LX_READ_ONLY, "read-only");
  }
  const Array repeated = call(lx_broadcast_to, x, dims({2, 3}), nullptr);
  CHECK_REFUSED(lx_set(repeated, dims({0, 0}), lx_int(9)), LX_READ_ONLY, "read-only");
  CHECK(elements(x) == Integers{0, 1, 2});
}

TEST_CASE("a path that leads nowhere, or an unknown mode, is refused") {
  const char* path = "no-such-directory/x.npy";
  CHECK_REFUSED(lx_load(path, nullptr, result), LX_IO_ERROR, "load", path);
  auto options = lx_load_defaults();
  options.mode = LX_LOAD_MAP;
  CHECK_REFUSED(lx_load(path, &options, result), LX_IO_ERROR, "load", path);
  options.mode = 77;
  CHECK_REFUSED(lx_load(path, &options, result), LX_INVALID_ARGUMENT, "mode", "77");
  CHECK_REFUSED(lx_save(path, counting({3}), nullptr), LX_IO_ERROR, "save", path);
}

}  // namespace
}  // namespace lx::test
