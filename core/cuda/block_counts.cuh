#pragma once

#include "cuda/launch.cuh"

namespace lx::cuda {

using Counter = unsigned long long;  // the type that atomicAdd takes

/// A thread's hand in its block's histogram. The first bins are counted in shared memory and added
/// to the totals at the end. Every thread of the block must make one, and finish it.
/// The shared counters have 32 bits, so the piece must come from `plan_whole_blocks`.
class BlockCounts {
 public:
  __device__ BlockCounts(unsigned* shared, int shared_bins, Counter* totals)
      : shared_(shared), shared_bins_(shared_bins), totals_(totals) {
    for (int bin = thread_index(); bin < shared_bins_; bin += block_threads) shared_[bin] = 0;
    __syncthreads();
  }

  /// Runs of one bin are common, and would queue up at its counter, so each is added whole.
  __device__ void add(uint64_t bin) {
    if (bin != run_bin_) end_run();
    run_bin_ = bin;
    ++run_;
  }

  __device__ void finish() {
    end_run();
    __syncthreads();
    for (int bin = thread_index(); bin < shared_bins_; bin += block_threads) {
      if (shared_[bin] > 0) atomicAdd(&totals_[bin], Counter{shared_[bin]});
    }
  }

 private:
  __device__ void end_run() {
    if (run_ == 0) return;
    if (run_bin_ < static_cast<uint64_t>(shared_bins_)) {
      atomicAdd(&shared_[run_bin_], run_);
    } else {
      atomicAdd(&totals_[run_bin_], Counter{run_});
    }
    run_ = 0;
  }

  unsigned* shared_;
  int shared_bins_;
  Counter* totals_;
  uint64_t run_bin_ = 0;
  unsigned run_ = 0;
};

}  // namespace lx::cuda
