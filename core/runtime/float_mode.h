#pragma once

#include <cfenv>
#include <cstdint>

namespace lx {

/// Within its lifetime this thread rounds to nearest, keeps subnormal numbers and traps nothing,
/// whatever mode the host had set. Threads that are started meanwhile inherit that.
class DefaultFloatMode {
 public:
  DefaultFloatMode() { enter(); }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode() { leave(); }

  /// Runs some of the host's code in the host's mode, which that code may change.
  template <class Action>
  auto suspended(const Action& action) {
    leave();
    const auto result = action();
    enter();
    return result;
  }

 private:
  /// Setting the mode would take a tenth of a small call, and reading it takes next to nothing.
  static bool is_in_effect() {
#ifdef __x86_64__
    constexpr uint32_t exception_flags = 0x3f, all_masked = 0x1f80;
    return (__builtin_ia32_stmxcsr() & ~exception_flags) == all_masked;
#else
    uint64_t control = 0;
    asm volatile("mrs %0, fpcr" : "=r"(control));
    return control == 0;
#endif
  }

  void enter() {
    differs_ = !is_in_effect();
    if (!differs_) return;
    fegetmode(&hosts_);
    fesetmode(FE_DFL_MODE);
  }

  void leave() const {
    if (differs_) fesetmode(&hosts_);
  }

  bool differs_ = false;
  femode_t hosts_{};
};

}  // namespace lx
