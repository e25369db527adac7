#include "support.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>

namespace lx::test {
namespace {

Integers per_axis(decltype(lx_array_shape) read, lx_array x) {
  lx_dim_t rank = 0;
  ok(lx_array_rank(x, &rank));
  Integers numbers(LX_MAX_RANK);
  ok(read(x, numbers.data(), rank));
  numbers.resize(rank);
  return numbers;
}

}  // namespace

void ok(lx_status status, std::source_location where) {
  if (status == LX_OK) return;
  throw std::runtime_error(std::string(where.file_name()) + ":" + std::to_string(where.line()) +
                           ": " + lx_status_name(status) + ": " + lx_last_error());
}

Array zeros(const Integers& shape, lx_dtype dtype) {
  auto options = lx_zeros_defaults();
  options.dtype = dtype;
  return call(lx_zeros, dims(shape), &options);
}

Array full(const Integers& shape, lx_dim_t value, lx_dtype dtype) {
  auto options = lx_full_defaults();
  options.dtype = dtype;
  return call(lx_full, dims(shape), lx_int(value), &options);
}

Array counting(const Integers& shape, lx_dtype dtype) {
  auto options = lx_arange_defaults();
  options.dtype = dtype;
  const auto size = std::accumulate(shape.begin(), shape.end(), lx_dim_t{1}, std::multiplies());
  return call(lx_reshape, call(lx_arange, lx_int(size), &options), dims(shape), nullptr);
}

Array array_of(const Integers& elements) {
  Array x = zeros({std::ssize(elements)}, LX_INT64);
  ok(lx_write(x, LX_ROW_MAJOR, 0, std::ssize(elements), elements.data()));
  return x;
}

Array slice(lx_array x, const std::vector<lx_range>& ranges) {
  std::vector<lx_subscript> subscripts;
  subscripts.reserve(ranges.size());
  for (const lx_range& range : ranges) subscripts.push_back({LX_SUBSCRIPT_RANGE, range});
  return call(lx_slice, x, lx_subscripts{subscripts.data(), std::ssize(subscripts)}, nullptr);
}

Array plus(lx_array x, lx_dim_t addend) {
  return call(lx_add, lx_array_value(x), lx_int(addend), nullptr);
}

Array read_only_view(lx_array x) {
  const auto release = [](void* handle) { lx_release(static_cast<lx_array>(handle)); };
  lx_array owner = nullptr;
  ok(lx_reshape(x, dims(shape_of(x)), nullptr, &owner));
  return call(lx_wrap, data_of(owner), dtype_of(x), dims(shape_of(x)), strides_of(owner).data(),
              lx_cpu(), true, release, owner);
}

lx_array stale_handle() { return zeros({1}, LX_INT64); }

lx_dtype dtype_of(lx_array x) {
  lx_dtype dtype = LX_NO_DTYPE;
  ok(lx_array_dtype(x, &dtype));
  return dtype;
}

lx_dim_t item_bytes(lx_dtype dtype) {
  lx_dim_t bytes = 0;
  ok(lx_dtype_describe(dtype, nullptr, &bytes));
  return bytes;
}

lx_dim_t size_of(lx_array x) {
  lx_dim_t size = -1;
  ok(lx_array_size(x, &size));
  return size;
}

Integers shape_of(lx_array x) { return per_axis(lx_array_shape, x); }

Integers strides_of(lx_array x) { return per_axis(lx_array_strides, x); }

bool is_read_only(lx_array x) {
  bool read_only = false;
  ok(lx_array_read_only(x, &read_only));
  return read_only;
}

void* data_of(lx_array x) {
  void* data = nullptr;
  ok(lx_data(x, &data));
  return data;
}

std::span<char> bytes_of(lx_array x) {
  const lx_dim_t bytes = size_of(x) * item_bytes(dtype_of(x));
  return {static_cast<char*>(data_of(x)), static_cast<size_t>(bytes)};
}

lx_value get(lx_array x, const Integers& index) {
  lx_value value = lx_none();
  ok(lx_get(x, dims(index), &value));
  return value;
}

Integers elements(lx_array x) {
  Integers result(size_of(x));
  if (result.empty()) return result;
  const Array converted = call(lx_astype, x, LX_INT64, nullptr);
  ok(lx_read(converted, LX_ROW_MAJOR, 0, std::ssize(result), result.data()));
  return result;
}

lx_dim_t total(lx_array x) { return elements(call(lx_sum, x, nullptr)).at(0); }

lx_dim_t live_bytes() {
  lx_dim_t bytes = -1;
  ok(lx_live_bytes(&bytes));
  return bytes;
}

lx_dim_t handle_bytes() {
  const Array x = zeros({}, LX_INT8);
  const lx_dim_t before = live_bytes();
  const Array view = call(lx_detach, x, nullptr);
  return live_bytes() - before;
}

void count_deletion(void* context) { ++*static_cast<int*>(context); }

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace lx::test
