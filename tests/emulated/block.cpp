// Runs a block's threads as fibers. Each warp goes as far as it can before the next one starts,
// and the order changes from launch to launch, so that a missing barrier shows in the values.
// ThreadSanitizer is told that only barriers order fibers, and so sees one even if it does not.
#include <cuda_runtime.h>
#include <sanitizer/common_interface_defs.h>
#include <sanitizer/tsan_interface.h>

#include <array>
#include <boost/context/detail/fcontext.hpp>
#include <cstdio>
#include <cstdlib>

dim3 threadIdx, blockIdx, gridDim;

namespace emulated {
namespace {

namespace context = boost::context::detail;

#ifdef LONGAXIS_EMULATED_TSAN
constexpr bool with_tsan = true;
#else
constexpr bool with_tsan = false;
#endif
#ifdef __SANITIZE_ADDRESS__
constexpr bool with_asan = true;
#else
constexpr bool with_asan = false;
#endif

constexpr unsigned warp_size = 32;
constexpr unsigned block_size = 256;
constexpr size_t stack_bytes = (128 << 10) + 320;  // off a power of two, to spare the cache

enum class Stop : uint8_t { shuffle, barrier, end };

struct Fiber {
  context::fcontext_t resume = nullptr;
  const void* stack = nullptr;
  size_t stack_size = 0;
  void* tsan = nullptr;
  Stop stop = Stop::end;
  // Each alternates between two, since a thread can be one shuffle or barrier ahead of the rest.
  unsigned shuffles = 0;
  unsigned barriers = 0;
  std::array<unsigned, 2> offered{};
};

std::array<Fiber, block_size> fibers;
Fiber scheduler;
const std::function<void()>* current_kernel = nullptr;
unsigned lane_reversal = 0;
std::array<char, 2> barrier_clocks;
char start_clock;
char end_clock;

void release(char& clock) {
  if constexpr (with_tsan) __tsan_release(&clock);
}

void acquire(char& clock) {
  if constexpr (with_tsan) __tsan_acquire(&clock);
}

void arrive(context::transfer_t transfer, void* fake_stack) {
  Fiber& from = *static_cast<Fiber*>(transfer.data);
  from.resume = transfer.fctx;
  if constexpr (with_asan)
    __sanitizer_finish_switch_fiber(fake_stack, &from.stack, &from.stack_size);
}

/// Returns when some fiber switches back to `from`.
void switch_between(Fiber& from, Fiber& to) {
  void* fake_stack = nullptr;
  if constexpr (with_asan) __sanitizer_start_switch_fiber(&fake_stack, to.stack, to.stack_size);
  if constexpr (with_tsan) __tsan_switch_to_fiber(to.tsan, __tsan_switch_to_fiber_no_sync);
  arrive(context::jump_fcontext(to.resume, &from), fake_stack);
}

/// Switches take most of the time, so a lane passes straight to the next.
void stop_at(Stop stop) {
  Fiber& own = fibers[threadIdx.x];
  own.stop = stop;
  const unsigned next = (threadIdx.x ^ lane_reversal) + 1;
  threadIdx.x = next ^ lane_reversal;
  switch_between(own, next % warp_size == 0 ? scheduler : fibers[threadIdx.x]);
}

[[noreturn]] void run_thread(context::transfer_t transfer) {
  arrive(transfer, nullptr);
  for (;;) {
    acquire(start_clock);
    (*current_kernel)();
    release(end_clock);
    stop_at(Stop::end);
  }
}

void make_fibers() {
  for (Fiber& fiber : fibers) {
    auto* stack = new std::byte[stack_bytes];
    fiber.stack = stack;
    fiber.stack_size = stack_bytes;
    fiber.resume = context::make_fcontext(stack + stack_bytes, stack_bytes, run_thread);
    if constexpr (with_tsan) fiber.tsan = __tsan_create_fiber(0);
  }
}

[[noreturn]] void reject(const char* fault) {
  std::fprintf(stderr, "emulated device, block %u: %s\n", blockIdx.x, fault);
  std::abort();
}

/// Runs a warp to its next barrier or its end.
Stop run_warp(unsigned warp) {
  const unsigned first = warp * warp_size;
  for (;;) {
    threadIdx.x = first ^ lane_reversal;
    switch_between(scheduler, fibers[threadIdx.x]);
    const Stop stop = fibers[first].stop;
    for (unsigned lane = 1; lane < warp_size; ++lane) {
      if (fibers[first + lane].stop != stop) reject("a warp diverged at a shuffle or a barrier");
    }
    if (stop != Stop::shuffle) return stop;
  }
}

/// `reversal` is all ones to go backwards.
void run_block(unsigned reversal) {
  constexpr unsigned warps = block_size / warp_size;
  lane_reversal = reversal % warp_size;
  release(start_clock);
  for (Stop stop = Stop::barrier; stop != Stop::end;) {
    stop = run_warp(reversal % warps);
    for (unsigned warp = 1; warp < warps; ++warp) {
      if (run_warp(warp ^ reversal % warps) != stop) reject("some warps missed a barrier");
    }
  }
  acquire(end_clock);
}

}  // namespace

void run_grid(unsigned blocks, unsigned threads, const std::function<void()>& kernel) {
  static unsigned launches = 0;
  if (threads != block_size) reject("only one block size is emulated");
  if (!fibers[0].resume) make_fibers();
  if constexpr (with_tsan) scheduler.tsan = __tsan_get_current_fiber();
  current_kernel = &kernel;
  gridDim.x = blocks;
  // The parity of the bits does not fall into step with a loop of launches.
  const bool backwards = __builtin_parity(++launches);
  for (unsigned block = 0; block < blocks; ++block) {
    blockIdx.x = backwards ? blocks - 1 - block : block;
    run_block(backwards ? ~0U : 0);
  }
}

}  // namespace emulated

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
void __syncthreads() {
  using namespace emulated;
  char& clock = barrier_clocks[fibers[threadIdx.x].barriers++ % 2];
  release(clock);
  stop_at(Stop::barrier);
  acquire(clock);
}

unsigned __shfl_sync(unsigned /*mask*/, unsigned value, int lane) {
  using namespace emulated;
  const unsigned turn = fibers[threadIdx.x].shuffles++ % 2;
  fibers[threadIdx.x].offered[turn] = value;
  stop_at(Stop::shuffle);
  return fibers[threadIdx.x / warp_size * warp_size + lane % warp_size].offered[turn];
}
// NOLINTEND(bugprone-reserved-identifier)
