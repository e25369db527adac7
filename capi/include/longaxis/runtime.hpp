// The settings of the library. <longaxis.h> documents each under its C name.
#ifndef LONGAXIS_RUNTIME_HPP
#define LONGAXIS_RUNTIME_HPP

#include <functional>
#include <longaxis/values.hpp>

namespace lx {
inline namespace v1 {

inline std::string version() { return lx_version(); }
inline std::string simd_target() { return detail::result_of<const char*>(lx_simd_target); }
inline int64_t threads() { return detail::result_of<int64_t>(lx_threads); }
inline void set_threads(int64_t count) { check(lx_set_threads(count)); }
inline int64_t live_bytes() { return detail::result_of<int64_t>(lx_live_bytes); }
inline int64_t spilled_bytes() { return detail::result_of<int64_t>(lx_spilled_bytes); }
inline void reclaim_memory() { check(lx_reclaim_memory()); }
inline int64_t memory_limit() { return detail::result_of<int64_t>(lx_memory_limit); }
inline void set_memory_limit(int64_t bytes) { check(lx_set_memory_limit(bytes)); }
inline void seed(uint64_t value) { check(lx_seed(value)); }
inline int64_t device_count(lx_device_kind kind) {
  return detail::result_of<int64_t>(lx_device_count, kind);
}
inline void synchronize(Device device) { check(lx_synchronize(device)); }

inline std::optional<std::string> spill_directory() {
  const char* path = detail::result_of<const char*>(lx_spill_directory);
  return path ? std::optional<std::string>(path) : std::nullopt;
}

inline void set_spill_directory(const std::optional<std::string>& path) {
  check(lx_set_spill_directory(path ? path->c_str() : nullptr));
}

/// While it lives, this thread records no gradients.
class NoGrad {
 public:
  [[nodiscard]] NoGrad() { check(lx_set_recording(false)); }
  NoGrad(const NoGrad&) = delete;
  NoGrad& operator=(const NoGrad&) = delete;
  ~NoGrad() { static_cast<void>(lx_set_recording(was_recording_)); }

 private:
  bool was_recording_ = detail::result_of<bool>(lx_recording);
};

/// While it lives, this thread's long calls report about every 20 ms how far they are, from 0 to 1.
/// If the callback throws, the call stops, and throws that.
class Progress {
 public:
  using Callback = std::function<void(const char* name, double fraction)>;

  [[nodiscard]] explicit Progress(Callback callback) : callback_(std::move(callback)) {
    check(lx_progress(&outer_, &outer_context_));
    check(lx_set_progress(report, this));
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { static_cast<void>(lx_set_progress(outer_, outer_context_)); }

 private:
  static bool report(void* self, const char* name, double fraction) noexcept {
    try {
      static_cast<Progress*>(self)->callback_(name, fraction);
      return false;
    } catch (...) {
      detail::thrown_by_callback = std::current_exception();
      return true;
    }
  }

  Callback callback_;
  lx_progress_callback outer_ = nullptr;
  void* outer_context_ = nullptr;
};

}  // namespace v1
}  // namespace lx

#endif
