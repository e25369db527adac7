// Arrays over memory that the caller owns.
#include <cstddef>

#include "catch.h"
#include "refusal.h"
#include "support.h"

namespace lx::test {
namespace {

Array wrap(void* data, lx_dtype dtype, const Integers& shape, const Integers& strides = {}) {
  return call(lx_wrap, data, dtype, dims(shape), strides.empty() ? nullptr : strides.data(),
              lx_cpu(), false, nullptr, nullptr);
}

TEST_CASE("wrapped memory is shared, row-major by default, and not counted") {
  Integers memory{0, 1, 2, 3, 4, 5};
  const lx_dim_t live_before = live_bytes();
  const Array x = wrap(memory.data(), LX_INT64, {2, 3});
  CHECK(live_bytes() == live_before + handle_bytes());
  CHECK(data_of(x) == memory.data());
  CHECK(strides_of(x) == Integers{3, 1});
  ok(lx_set(x, dims({1, 0}), lx_int(30)));
  memory[5] = 50;
  CHECK(memory[3] == 30);
  CHECK(elements(x) == Integers{0, 1, 2, 30, 4, 50});
}

TEST_CASE("kernels read and write unaligned memory") {
  const lx_dim_t size = 1003;
  for (const lx_dtype dtype : {LX_INT16, LX_UINT32, LX_INT64, LX_FLOAT16, LX_FLOAT32, LX_FLOAT64}) {
    CAPTURE(dtype);
    const Array rising = counting({size}, dtype);
    std::vector<std::byte> memory(1 + 8 * size);
    const Array x = wrap(memory.data() + 1, dtype, {size});
    ok(lx_assign(x, {}, lx_array_value(slice(rising, {{LX_NONE, LX_NONE, -1}})), nullptr));
    CHECK(total(x) == triangle(size));
    CHECK(elements(call(lx_argmin, x, nullptr)) == Integers{size - 1});
    CHECK(elements(call(lx_cumsum, x, nullptr)).back() == triangle(size));
    CHECK(elements(call(lx_topk_mask, x, 1, nullptr)).front() == 1);
    CHECK(elements(call(lx_take, x, array_of({0, -1}), nullptr)) == Integers{size - 1, 0});

    auto sort = lx_sort_defaults();
    auto add = lx_add_defaults();
    sort.out = add.out = x;
    ok(lx_sort(x, &sort, nullptr));
    CHECK(elements(x) == elements(rising));
    ok(lx_add(lx_array_value(x), lx_int(1), &add, nullptr));
    CHECK(total(x) == triangle(size + 1));
  }
}

TEST_CASE("any nonzero byte is true") {
  uint8_t memory[] = {0, 2, 255, 1, 128};
  const Array x = wrap(memory, LX_BOOL, {5});
  CHECK(elements(x) == Integers{0, 1, 1, 1, 1});
  CHECK(total(x) == 4);
  CHECK(total(call(lx_equal, lx_array_value(x), lx_bool(true), nullptr)) == 4);
  CHECK(elements(call(lx_argmax, x, nullptr)) == Integers{1});
}

TEST_CASE("strides may be negative") {
  Integers memory{0, 1, 2, 3, 4, 5};
  const Array x = wrap(&memory[5], LX_INT64, {2, 3}, {-1, -2});
  CHECK(elements(x) == Integers{5, 3, 1, 4, 2, 0});
  ok(lx_set(x, dims({1, 2}), lx_int(9)));
  CHECK(memory[0] == 9);
}

TEST_CASE("strides that reach an element twice make the array read-only") {
  Integers memory{0, 1, 2, 3, 4, 5};
  const Array windows = wrap(memory.data(), LX_INT64, {2, 3}, {1, 1});
  CHECK(elements(windows) == Integers{0, 1, 2, 1, 2, 3});
  CHECK_REFUSED(lx_set(windows, dims({0, 0}), lx_int(9)), LX_READ_ONLY, "read-only");
  CHECK(is_read_only(wrap(memory.data(), LX_INT64, {3}, {0})));
  CHECK(is_read_only(wrap(&memory[2], LX_INT64, {2, 3}, {-2, 1})));
  CHECK_FALSE(is_read_only(wrap(memory.data(), LX_INT64, {1, 3}, {0, 1})));
  CHECK_FALSE(is_read_only(wrap(memory.data(), LX_INT64, {2, 3}, {1, 2})));
}

TEST_CASE("two wraps of one buffer are seen to overlap") {
  Integers memory{0, 1, 2, 3, 4, 5};
  const Array backwards = wrap(&memory[5], LX_INT64, {6}, {-1});
  ok(lx_assign(wrap(memory.data(), LX_INT64, {6}), {}, lx_array_value(backwards), nullptr));
  CHECK(memory == Integers{5, 4, 3, 2, 1, 0});
}

TEST_CASE("the deleter runs once, when the last view is gone") {
  Integers memory{0, 1, 2};
  for (const lx_dim_t size : {3, 0}) {
    int deletions = 0;
    Array x = call(lx_wrap, memory.data(), LX_INT64, dims({size}), nullptr, lx_cpu(), false,
                   count_deletion, &deletions);
    Array view = slice(x, {{1, LX_NONE, 1}});
    const Array copy = call(lx_copy, x, nullptr);
    x.release();
    CHECK(deletions == 0);
    view.release();
    CHECK(deletions == 1);
  }
}

TEST_CASE("the deleter may call the library") {
  const lx_dim_t live_before = live_bytes();
  Array view = read_only_view(counting({1000}));  // Its deleter releases a handle.
  CHECK(live_bytes() > live_before);
  view.release();
  CHECK(live_bytes() == live_before);
}

TEST_CASE("the deleter does not run when the call fails") {
  lx_dim_t memory = 0;
  int deletions = 0;
  const auto adopt = [&](lx_dtype dtype, lx_dim_t extent, lx_dim_t stride, lx_device device,
                         lx_array* into) {
    return lx_wrap(&memory, dtype, dims({extent}), &stride, device, false, count_deletion,
                   &deletions, into);
  };
  CHECK_REFUSED(adopt(77, 1, 1, lx_cpu(), result), LX_INVALID_ARGUMENT, "wrap", "77");
  CHECK_REFUSED(adopt(LX_INT64, -3, 1, lx_cpu(), result), LX_INVALID_ARGUMENT, "-3");
  CHECK_REFUSED(adopt(LX_INT64, two_to(60), 1, lx_cpu(), result), LX_OVERFLOW,
                "1152921504606846976");
  CHECK_REFUSED(adopt(LX_INT64, 3, two_to(60), lx_cpu(), result), LX_OVERFLOW,
                "1152921504606846976");
  CHECK_REFUSED(adopt(LX_INT8, 3, INT64_MIN, lx_cpu(), result), LX_OVERFLOW,
                "-9223372036854775808");
  CHECK_REFUSED(adopt(LX_INT64, 1, 1, {LX_CUDA, 999}, result), LX_DEVICE_ERROR, "wrap");
  CHECK_REFUSED(adopt(LX_INT64, 1, 1, lx_cpu(), nullptr), LX_INVALID_ARGUMENT, "result");
  CHECK(deletions == 0);
}

}  // namespace
}  // namespace lx::test
