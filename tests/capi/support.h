// Shorthand over the public ABI. It throws instead of asserting, because Catch2's assertions work
// neither on other threads nor in a forked child.
#pragma once

#include <longaxis.h>

#include <initializer_list>
#include <source_location>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace lx::test {

using Integers = std::vector<lx_dim_t>;

constexpr lx_dim_t two_to(int exponent) { return lx_dim_t{1} << exponent; }

// The sum of 0, 1, ..., count - 1.
constexpr lx_dim_t triangle(lx_dim_t count) { return count * (count - 1) / 2; }

// Enough elements for a call to use its threads.
inline constexpr lx_dim_t threaded_size = two_to(22);

// Throws the library's message unless `status` is LX_OK.
void ok(lx_status status, std::source_location where = std::source_location::current());

// Owns a handle.
class Array {
 public:
  explicit Array(lx_array handle = nullptr) : handle_(handle) {}
  Array(Array&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Array& operator=(Array other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Array() { lx_release(handle_); }

  operator lx_array() const { return handle_; }
  void release() { ok(lx_release(std::exchange(handle_, nullptr))); }

 private:
  lx_array handle_;
};

// Calls a function whose last parameter is its result.
template <class Function, class... Arguments>
Array call(Function function, const Arguments&... arguments) {
  lx_array result = nullptr;
  ok(function(arguments..., &result));
  return Array(result);
}

// Borrows `items`, so a braced list lasts to the end of the statement.
inline lx_dims dims(const Integers& items) { return lx_dims_of(items.data(), std::ssize(items)); }

Array zeros(const Integers& shape, lx_dtype dtype);
Array full(const Integers& shape, lx_dim_t value, lx_dtype dtype = LX_INT64);
// 0, 1, 2, ... in row-major order.
Array counting(const Integers& shape, lx_dtype dtype = LX_INT64);
Array array_of(const Integers& elements);
Array slice(lx_array x, const std::vector<lx_range>& ranges);
Array plus(lx_array x, lx_dim_t addend);
Array read_only_view(lx_array x);
// A handle that has been released.
lx_array stale_handle();

lx_dtype dtype_of(lx_array x);
lx_dim_t item_bytes(lx_dtype dtype);
lx_dim_t size_of(lx_array x);
Integers shape_of(lx_array x);
Integers strides_of(lx_array x);
bool is_read_only(lx_array x);
void* data_of(lx_array x);
// The memory of a contiguous array.
std::span<char> bytes_of(lx_array x);
lx_value get(lx_array x, const Integers& index);
// The elements in row-major order, converted to int64.
Integers elements(lx_array x);
lx_dim_t total(lx_array x);

lx_dim_t live_bytes();
// What the budget counts for a handle alone.
lx_dim_t handle_bytes();
// An lx_deleter that increments the int at `context`.
void count_deletion(void* context);
bool contains(std::string_view text, std::string_view part);
bool is_among(std::string_view name, std::initializer_list<std::string_view> names);

// Changes a process-wide setting until the end of the scope.
template <lx_status (*read)(lx_dim_t*), lx_status (*write)(lx_dim_t)>
class Setting {
 public:
  explicit Setting(lx_dim_t value) {
    ok(read(&before_));
    ok(write(value));
  }
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting() { static_cast<void>(write(before_)); }

 private:
  lx_dim_t before_ = 0;
};

using Threads = Setting<lx_threads, lx_set_threads>;
using MemoryLimit = Setting<lx_memory_limit, lx_set_memory_limit>;

}  // namespace lx::test
