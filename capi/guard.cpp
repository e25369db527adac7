#include "guard.h"

#include <array>
#include <cstdio>
#include <iterator>
#include <new>

#include "runtime/progress.h"

namespace lx::capi {
namespace {

static_assert(static_cast<lx_status>(Status::internal_error) == LX_INTERNAL_ERROR);

// A fixed buffer: recording "out of memory" must not allocate. It has room for the longest path.
thread_local std::array<char, 4096 + 1024> last_error{};

lx_status record(const char* name, Status status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s: %s", name, message);
  return static_cast<lx_status>(status);
}

}  // namespace

lx_status guarded(const char* name, FunctionRef<void()> body) noexcept {
  try {
    Call call(name);
    const Call::Scope scope(call, Call::Scope::Role::caller);
    body();
    call.confirm_inputs();
    return LX_OK;
  } catch (const Error& error) {
    return record(name, error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return record(name, Status::out_of_memory, "the system has no memory left");
  } catch (const std::exception& error) {
    return record(name, Status::internal_error, error.what());
  } catch (...) {
    return record(name, Status::internal_error, "a callback threw an exception");
  }
}

}  // namespace lx::capi

const char* lx_last_error(void) { return lx::capi::last_error.data(); }

const char* lx_status_name(lx_status status) {
  static constexpr const char* names[] = {
      "ok",        "invalid argument", "out of range",  "overflow",  "out of memory",
      "I/O error", "format error",     "device error",  "cancelled", "bad handle",
      "read-only", "unsupported",      "internal error"};
  return status >= 0 && status < std::ssize(names) ? names[status] : "unknown";
}
