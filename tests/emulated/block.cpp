// Runs a block's threads as fibers. Each warp goes as far as it can before the next one starts,
// and the order changes from launch to launch, so that a missing barrier shows in the values.
// ThreadSanitizer is told that only barriers order fibers, and so sees one even if it does not.
#include <cuda_runtime.h>
#include <sanitizer/tsan_interface.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "fiber.h"

dim3 threadIdx, blockIdx, gridDim;

namespace emulated {
namespace {

#ifdef LONGAXIS_EMULATED_TSAN
constexpr bool with_tsan = true;
#else
constexpr bool with_tsan = false;
#endif

constexpr unsigned warp_size = 32;
constexpr unsigned block_size = 256;
constexpr size_t stack_bytes = (128 << 10) + 320;  // off a power of two, to spare the cache

enum class Stop : uint8_t { shuffle, barrier, end };

struct Thread {
  Fiber fiber;
  Stop stop = Stop::end;
  // Each alternates between two, since a thread can be one shuffle or barrier ahead of the rest.
  unsigned shuffles = 0;
  unsigned barriers = 0;
  std::array<unsigned, 2> offered{};
};

std::array<Thread, block_size> threads;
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

/// A lane passes straight to the next, which halves the switches.
void stop_at(Stop stop) {
  Thread& own = threads[threadIdx.x];
  own.stop = stop;
  const unsigned next = (threadIdx.x ^ lane_reversal) + 1;
  threadIdx.x = next ^ lane_reversal;
  own.fiber.switch_to(next % warp_size == 0 ? scheduler : threads[threadIdx.x].fiber);
}

[[noreturn]] void run_thread() {
  for (;;) {
    acquire(start_clock);
    (*current_kernel)();
    release(end_clock);
    stop_at(Stop::end);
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
    scheduler.switch_to(threads[threadIdx.x].fiber);
    const Stop stop = threads[first].stop;
    for (unsigned lane = 1; lane < warp_size; ++lane) {
      if (threads[first + lane].stop != stop) reject("a warp diverged at a shuffle or a barrier");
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

void run_grid(unsigned blocks, unsigned block_threads, const std::function<void()>& kernel) {
  static unsigned launches = 0;
  if (block_threads != block_size) reject("only one block size is emulated");
  if (!current_kernel) {
    for (Thread& thread : threads) thread.fiber.prepare<run_thread>(stack_bytes);
  }
  scheduler.adopt_this_thread();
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
  char& clock = barrier_clocks[threads[threadIdx.x].barriers++ % 2];
  release(clock);
  stop_at(Stop::barrier);
  acquire(clock);
}

unsigned __shfl_sync(unsigned /*mask*/, unsigned value, int lane) {
  using namespace emulated;
  const unsigned turn = threads[threadIdx.x].shuffles++ % 2;
  threads[threadIdx.x].offered[turn] = value;
  stop_at(Stop::shuffle);
  return threads[threadIdx.x / warp_size * warp_size + lane % warp_size].offered[turn];
}
// NOLINTEND(bugprone-reserved-identifier)
