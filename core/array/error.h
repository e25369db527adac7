#pragma once

#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lx {

enum class Status : int32_t {
  ok,
  invalid_argument,
  out_of_range,
  overflow,
  out_of_memory,
  io_error,
  format_error,
  device_error,
  cancelled,
  bad_handle,
  read_only,
  unsupported,
  internal_error,
};

/// The message leaves out the operator's name, which the C ABI puts in front.
class Error : public std::runtime_error {
 public:
  Error(Status status, const std::string& message) : runtime_error(message), status_(status) {}
  Status status() const { return status_; }

 private:
  Status status_;
};

/// A type joins in messages by overloading this.
inline std::string to_text(std::string_view text) { return std::string(text); }
std::string to_text(std::integral auto number) { return std::to_string(number); }

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Status status, const Parts&... parts) {
  throw Error(status, (to_text(parts) + ...));
}

}  // namespace lx
