// The life of a handle, and pointers that are null.
#include <bit>

#include "catch.h"
#include "refusal.h"
#include "support.h"

namespace lx::test {
namespace {

// Every function outside the operator table that takes a handle.
void check_unusable(lx_array x, lx_status status) {
  lx_dtype dtype = -9;
  lx_device device{-9, -9};
  bool flag = true;
  lx_dim_t number = -9;
  lx_value value = lx_int(-9);
  lx_missing missing{lx_int(-9), true};
  void* data = &number;
  DLManagedTensorVersioned* tensor = nullptr;
  DLManagedTensor* legacy = nullptr;
  CHECK_REFUSED(lx_array_dtype(x, &dtype), status, "array_dtype");
  CHECK_REFUSED(lx_array_device(x, &device), status, "array_device");
  CHECK_REFUSED(lx_array_read_only(x, &flag), status, "array_read_only");
  CHECK_REFUSED(lx_array_rank(x, &number), status, "array_rank");
  CHECK_REFUSED(lx_array_size(x, &number), status, "array_size");
  CHECK_REFUSED(lx_array_shape(x, &number, 1), status, "array_shape");
  CHECK_REFUSED(lx_array_strides(x, &number, 1), status, "array_strides");
  CHECK_REFUSED(lx_array_missing(x, &missing), status, "array_missing");
  CHECK_REFUSED(lx_with_missing(x, missing, result), status, "with_missing");
  CHECK_REFUSED(lx_shares_storage(x, x, &flag), status, "shares_storage");
  CHECK_REFUSED(lx_strided_view(x, 0, dims({1}), &number, false, result), status, "strided_view");
  CHECK_REFUSED(lx_get(x, dims({0}), &value), status, "get");
  CHECK_REFUSED(lx_set(x, dims({0}), value), status, "set");
  CHECK_REFUSED(lx_read(x, LX_ROW_MAJOR, 0, 1, &number), status, "read");
  CHECK_REFUSED(lx_write(x, LX_ROW_MAJOR, 0, 1, &number), status, "write");
  CHECK_REFUSED(lx_data(x, &data), status, "data");
  CHECK_REFUSED(lx_to_dlpack(x, nullptr, &tensor), status, "to_dlpack");
  CHECK_REFUSED(lx_to_dlpack_legacy(x, nullptr, &legacy), status, "to_dlpack");
  CHECK_REFUSED(lx_save("never-written.npy", x, nullptr), status, "save");
  CHECK_REFUSED(lx_sum(x, nullptr, result), status, "sum");
  CHECK((dtype == -9 && device.kind == -9 && flag && number == -9 && value.as.integer == -9));
  CHECK((data == &number && !tensor && !legacy && missing.code.as.integer == -9));
}

TEST_CASE("a null handle is an invalid argument, but may be released") {
  check_unusable(nullptr, LX_INVALID_ARGUMENT);
  CHECK(lx_release(nullptr) == LX_OK);
}

TEST_CASE("a released handle is bad") {
  lx_array x = stale_handle();
  check_unusable(x, LX_BAD_HANDLE);
  CHECK_REFUSED(lx_release(x), LX_BAD_HANDLE, "release");
}

TEST_CASE("a handle that was never given out is bad") {
  const Array bystander = counting({3});
  const auto near = std::bit_cast<uintptr_t>(lx_array{bystander});
  const uintptr_t words[] = {0xdeadbeefdeadbeef, UINTPTR_MAX, near ^ (uintptr_t{1} << 63),
                             near ^ (uintptr_t{1} << 31), std::bit_cast<uintptr_t>(&bystander)};
  for (const uintptr_t word : words) {
    CAPTURE(word);
    check_unusable(std::bit_cast<lx_array>(word), LX_BAD_HANDLE);
    CHECK_REFUSED(lx_release(std::bit_cast<lx_array>(word)), LX_BAD_HANDLE, "release");
  }
  CHECK(elements(bystander) == Integers{0, 1, 2});
}

TEST_CASE("a released handle stays bad while 2^17 others come and go") {
  const Array x = counting({3});
  lx_array stale = call(lx_transpose, x, nullptr);
  lx_dim_t revivals = 0;
  for (lx_dim_t i = 0; i < two_to(17); ++i) {
    const Array successor = call(lx_transpose, x, nullptr);
    revivals += lx_release(stale) != LX_BAD_HANDLE;
  }
  CHECK(revivals == 0);
}

TEST_CASE("a view keeps its storage alive") {
  const lx_dim_t live_before = live_bytes();
  Array x = counting({1000, 1000});
  Array view = call(lx_transpose, slice(x, {{998, 1000, 1}, {0, 1000, 500}}), nullptr);
  x.release();
  CHECK(live_bytes() >= live_before + 8'000'000);
  full({1000, 1000}, -1);  // Would take the block, had it been freed.
  CHECK(elements(view) == Integers{998'000, 999'000, 998'500, 999'500});
  view.release();
  CHECK(live_bytes() == live_before);
}

TEST_CASE("the result is a new handle to out") {
  Array out = zeros({3}, LX_INT64);
  auto options = lx_cumsum_defaults();
  options.out = out;
  const Array totals = call(lx_cumsum, array_of({1, 2, 3}), &options);
  CHECK(lx_array{totals} != lx_array{out});
  CHECK(data_of(totals) == data_of(out));
  out.release();
  CHECK(elements(totals) == Integers{1, 3, 6});
}

TEST_CASE("an operator's result pointer may be null") {
  const Array x = array_of({5, 9, 1});
  const lx_dim_t live_before = live_bytes();
  ok(lx_sort(x, nullptr, nullptr));
  lx_array indices = nullptr;
  ok(lx_topk(x, 2, nullptr, nullptr, &indices));
  CHECK(elements(Array(indices)) == Integers{1, 0});
  CHECK(live_bytes() == live_before);
}

TEST_CASE("any other null pointer is an invalid argument") {
  const Array x = counting({3});
  const lx_argument argument{"x", lx_array_value(x)};
  lx_dim_t memory = 0;
#define CHECK_NULL(call, name) CHECK_REFUSED(call, LX_INVALID_ARGUMENT, name, "null")
  CHECK_NULL(lx_simd_target(nullptr), "name");
  CHECK_NULL(lx_threads(nullptr), "count");
  CHECK_NULL(lx_live_bytes(nullptr), "bytes");
  CHECK_NULL(lx_memory_limit(nullptr), "bytes");
  CHECK_NULL(lx_array_dtype(x, nullptr), "dtype");
  CHECK_NULL(lx_array_device(x, nullptr), "device");
  CHECK_NULL(lx_array_read_only(x, nullptr), "read_only");
  CHECK_NULL(lx_array_rank(x, nullptr), "rank");
  CHECK_NULL(lx_array_size(x, nullptr), "size");
  CHECK_NULL(lx_array_shape(x, nullptr, 1), "shape");
  CHECK_NULL(lx_array_strides(x, nullptr, 1), "strides");
  CHECK_NULL(lx_array_missing(x, nullptr), "missing");
  CHECK_NULL(lx_with_missing(x, {lx_none(), false}, nullptr), "result");
  CHECK_NULL(lx_shares_storage(x, x, nullptr), "shares");
  CHECK_NULL(lx_array_offset(x, nullptr), "bytes");
  CHECK_NULL(lx_array_stored(x, nullptr), "is_stored");
  CHECK_NULL(lx_array_reads_stored(x, nullptr), "reads_stored");
  CHECK_NULL(lx_array_chunk_run(x, 0, 0, nullptr), "count");
  CHECK_NULL(lx_get(x, dims({0}), nullptr), "value");
  CHECK_NULL(lx_set(x, {nullptr, 1}, lx_int(0)), "index");
  CHECK_NULL(lx_read(x, LX_ROW_MAJOR, 0, 1, nullptr), "to");
  CHECK_NULL(lx_write(x, LX_ROW_MAJOR, 0, 1, nullptr), "from");
  CHECK_NULL(lx_data(x, nullptr), "data");
  CHECK_NULL(lx_wrap(nullptr, LX_INT64, {}, nullptr, lx_cpu(), false, nullptr, nullptr, result),
             "data");
  CHECK_NULL(lx_wrap(&memory, LX_INT64, {}, nullptr, lx_cpu(), false, nullptr, nullptr, nullptr),
             "result");
  CHECK_NULL(lx_to_dlpack(x, nullptr, nullptr), "tensor");
  CHECK_NULL(lx_to_dlpack_legacy(x, nullptr, nullptr), "tensor");
  CHECK_NULL(lx_from_dlpack(nullptr, result), "tensor");
  CHECK_NULL(lx_from_dlpack_legacy(nullptr, result), "tensor");
  CHECK_NULL(lx_save(nullptr, x, nullptr), "path");
  CHECK_NULL(lx_load(nullptr, nullptr, result), "path");
  CHECK_NULL(lx_load("x.npy", nullptr, nullptr), "result");
  CHECK_NULL(lx_invoke(nullptr, &argument, 1, result, 1), "name");
  CHECK_NULL(lx_invoke("sum", nullptr, 1, result, 1), "arguments");
  CHECK_NULL(lx_invoke("sum", &argument, 1, nullptr, 1), "results");
  CHECK_NULL(lx_zeros({nullptr, 2}, nullptr, result), "shape");
  CHECK_NULL(lx_slice(x, {nullptr, 1}, nullptr, result), "index");
  CHECK_NULL(lx_concat({nullptr, 1}, nullptr, result), "arrays");
#undef CHECK_NULL
}

TEST_CASE("a shape is not written into a buffer that is too short") {
  const Array x = counting({2, 3, 4});
  Integers buffer{-9, -9, -9, -9};
  CHECK_REFUSED(lx_array_shape(x, buffer.data(), 2), LX_INVALID_ARGUMENT, "capacity", "2", "3");
  CHECK_REFUSED(lx_array_strides(x, buffer.data(), -1), LX_INVALID_ARGUMENT, "capacity", "-1");
  CHECK(buffer == Integers{-9, -9, -9, -9});
  ok(lx_array_strides(x, buffer.data(), 4));
  CHECK(buffer == Integers{12, 4, 1, -9});
}

}  // namespace
}  // namespace lx::test
