// An exception for each status.
#ifndef LONGAXIS_ERROR_HPP
#define LONGAXIS_ERROR_HPP

#include <longaxis.h>

#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

// The inline namespace keeps these types apart from the library's own.
namespace lx {
inline namespace v1 {

class Error : public std::runtime_error {
 public:
  Error(lx_status status, const std::string& message) : runtime_error(message), status_(status) {}
  lx_status status() const noexcept { return status_; }

 private:
  lx_status status_;
};

template <lx_status Status>
struct ErrorOf : Error {
  explicit ErrorOf(const std::string& message) : Error(Status, message) {}
};

using InvalidArgument = ErrorOf<LX_INVALID_ARGUMENT>;
using OutOfRange = ErrorOf<LX_OUT_OF_RANGE>;
using Overflow = ErrorOf<LX_OVERFLOW>;
using OutOfMemory = ErrorOf<LX_OUT_OF_MEMORY>;
using IoError = ErrorOf<LX_IO_ERROR>;
using FormatError = ErrorOf<LX_FORMAT_ERROR>;
using DeviceError = ErrorOf<LX_DEVICE_ERROR>;
using Cancelled = ErrorOf<LX_CANCELLED>;
using BadHandle = ErrorOf<LX_BAD_HANDLE>;
using ReadOnly = ErrorOf<LX_READ_ONLY>;
using Unsupported = ErrorOf<LX_UNSUPPORTED>;
using InternalError = ErrorOf<LX_INTERNAL_ERROR>;

namespace detail {

/// What a progress callback threw, which cancelled the call that is about to return.
LX_API inline thread_local std::exception_ptr thrown_by_callback;

template <lx_status Candidate = LX_INVALID_ARGUMENT>
[[noreturn]] void raise(lx_status status) {
  if (status == Candidate) throw ErrorOf<Candidate>(lx_last_error());
  if constexpr (Candidate < LX_INTERNAL_ERROR) raise<Candidate + 1>(status);
  throw Error(status, lx_last_error());
}

}  // namespace detail

/// Throws what a C function has reported, if anything.
inline void check(lx_status status) {
  if (status == LX_CANCELLED && detail::thrown_by_callback)
    std::rethrow_exception(std::exchange(detail::thrown_by_callback, nullptr));
  if (status != LX_OK) detail::raise(status);
}

namespace detail {

/// Calls a C function whose last parameter is its result.
template <class Result, class Function, class... Arguments>
Result result_of(Function function, const Arguments&... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}

}  // namespace detail
}  // namespace v1
}  // namespace lx

#endif
