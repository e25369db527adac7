// A stack that a thread can leave and come back to.
#pragma once

#include <cstddef>

#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) && !defined(LONGAXIS_EMULATED_TSAN)

namespace emulated {

/// A case past 2^32 elements switches billions of times. Boost's switch also reloads the
/// floating-point modes, which no kernel changes, and so is slower.
class Fiber {
 public:
  template <void (&body)()>
  void prepare(size_t stack_bytes) {
    auto* stack = new std::byte[stack_bytes];
    // As if `body` had just been called.
    registers_ = {stack + stack_bytes - sizeof(void*), nullptr, body};
  }

  void adopt_this_thread() {}

  /// Returns when some fiber switches back to this one.
  [[gnu::always_inline]] void switch_to(Fiber& next) {
    Registers* from = &registers_;
    Registers* to = &next.registers_;
    asm volatile(
        "lea 1f(%%rip), %%rax\n"
        "mov %%rsp, 0(%0)\n mov %%rbp, 8(%0)\n mov %%rax, 16(%0)\n"
        "mov 0(%1), %%rsp\n mov 8(%1), %%rbp\n jmp *16(%1)\n"
        "1:"
        : "+D"(from), "+S"(to)
        :
        : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",
          "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
          "xmm12", "xmm13", "xmm14", "xmm15", "memory", "cc");
  }

 private:
  struct Registers {
    void* stack;
    void* frame;
    void (*resume)();
  };

  Registers registers_{};
};

}  // namespace emulated

#else

#include <sanitizer/common_interface_defs.h>
#include <sanitizer/tsan_interface.h>

#include <boost/context/detail/fcontext.hpp>

namespace emulated {

namespace context = boost::context::detail;

class Fiber {
 public:
  template <void (&body)()>
  void prepare(size_t stack_bytes) {
    auto* stack = new std::byte[stack_bytes];
    stack_ = stack;
    stack_bytes_ = stack_bytes;
    resume_ =
        context::make_fcontext(stack + stack_bytes, stack_bytes, [](context::transfer_t from) {
          arrive(from, nullptr);
          body();
        });
#ifdef LONGAXIS_EMULATED_TSAN
    tsan_ = __tsan_create_fiber(0);
#endif
  }

  void adopt_this_thread() {
#ifdef LONGAXIS_EMULATED_TSAN
    tsan_ = __tsan_get_current_fiber();
#endif
  }

  void switch_to(Fiber& next) {
    void* fake_stack = nullptr;
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_start_switch_fiber(&fake_stack, next.stack_, next.stack_bytes_);
#endif
#ifdef LONGAXIS_EMULATED_TSAN
    __tsan_switch_to_fiber(next.tsan_, __tsan_switch_to_fiber_no_sync);
#endif
    arrive(context::jump_fcontext(next.resume_, this), fake_stack);
  }

 private:
  static void arrive(context::transfer_t transfer, [[maybe_unused]] void* fake_stack) {
    Fiber& from = *static_cast<Fiber*>(transfer.data);
    from.resume_ = transfer.fctx;
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_finish_switch_fiber(fake_stack, &from.stack_, &from.stack_bytes_);
#endif
  }

  context::fcontext_t resume_ = nullptr;
  const void* stack_ = nullptr;
  size_t stack_bytes_ = 0;
  [[maybe_unused]] void* tsan_ = nullptr;
};

}  // namespace emulated

#endif
