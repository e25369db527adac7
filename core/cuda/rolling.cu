// Windows, as math/window_blocks.h cuts them, with a thread to each short block. If there are
// middles, an earlier read totals each block, and the totals are doubled up to their length.
#include <utility>

#include "cuda/backend.h"
#include "cuda/fold.cuh"
#include "math/window_blocks.h"
#include "math/window_folds.h"

namespace lx::cuda {
namespace {

/// A thread keeps the suffixes of its block.
constexpr int longest_window_block = 64;

/// Some blocks of each line, with neighbouring threads on whichever are neighbours in memory.
struct BlockTasks {
  struct Task {
    int64_t line;
    int64_t block;
  };

  int64_t lines;
  int64_t blocks;
  bool across;

  int64_t items() const { return ceil_div(lines * blocks, block_threads); }

  /// Its block is past the last if this thread has none.
  __device__ Task task(int64_t item) const {
    const int64_t index = item * block_threads + thread_index();
    if (index >= lines * blocks) return {0, blocks};
    return across ? Task{index % lines, index / lines} : Task{index / blocks, index % blocks};
  }

  __device__ int64_t place(int64_t line, int64_t block) const {
    return across ? block * lines + line : line * blocks + block;
  }
};

template <class T, class Fold>
struct TotalBlocks {
  BlockTasks tasks;
  Fold fold;
  int64_t length;
  Operand x;
  typename Fold::State* totals;

  __device__ void operator()(int64_t item) const {
    const auto [line, block] = tasks.task(item);
    if (block == tasks.blocks) return;
    const Line<T> source(x, line);
    auto total = fold.identity();
#pragma unroll 1
    for (int64_t i = block * length; i < (block + 1) * length; ++i)
      total = fold.combine(total, fold.lift(source.get(i)));
    totals[tasks.place(line, block)] = total;
  }
};

/// Puts before each state of `later` that of `earlier` which ends `gap` blocks sooner.
template <class Fold>
struct JoinBlocks {
  using State = typename Fold::State;

  BlockTasks tasks;
  Fold fold;
  const State* earlier;
  const State* later;
  int64_t gap;
  State* joined;

  __device__ void operator()(int64_t item) const {
    const auto [line, block] = tasks.task(item);
    if (block == tasks.blocks) return;
    const State own = later[tasks.place(line, block)];
    joined[tasks.place(line, block)] =
        block < gap ? own : fold.combine(earlier[tasks.place(line, block - gap)], own);
  }
};

template <class T, class Fold>
struct RollBlocks {
  using State = typename Fold::State;

  BlockTasks tasks;
  BlockTasks totalled;
  Fold fold;
  WindowBlocks blocks;
  int64_t results;
  Operand x;
  const State* middles;
  Operand out;

  __device__ void operator()(int64_t item) const {
    const auto [line, block] = tasks.task(item);
    if (block == tasks.blocks) return;
    const Line<T> source(x, line);
    const int64_t first = block * blocks.length;
    const int64_t leaving = blocks.slides() ? blocks.length : 0;
    const int64_t last_of_middle = block + blocks.ahead - 1;

    State suffixes[longest_window_block + 1];
    suffixes[leaving] = totalled.blocks > 0 && last_of_middle >= 0
                            ? middles[totalled.place(line, last_of_middle)]
                            : fold.identity();
#pragma unroll 1
    for (int64_t i = leaving - 1; i >= 0; --i)
      suffixes[i] = fold.combine(fold.lift(source.get(first + i)), suffixes[i + 1]);

    const Line<ResultOf<Fold>> target(out, line);
    const int64_t entering = first + blocks.ahead * blocks.length;
    State prefix = fold.identity();
#pragma unroll 1
    for (int64_t i = 0, entered = 0; i < blocks.length && first + i < results; ++i) {
#pragma unroll 1
      for (; entered < blocks.lead + i; ++entered)
        prefix = fold.combine(prefix, fold.lift(source.get(entering + entered)));
      target.set(first + i, fold.finalize(fold.combine(suffixes[leaving > 0 ? i : 0], prefix)));
    }
  }
};

/// The state of up to `count` blocks that end with each. `room` has three states for each block,
/// and starts with their totals.
template <class Fold, class State>
const State* join_middles(const Gpu& gpu, const BlockTasks& tasks, const Fold& fold, int64_t count,
                          State* room) {
  const int64_t size = tasks.lines * tasks.blocks;
  const State* joined = room;
  State* spare = room + size;
  State* other_spare = spare + size;
  const auto join = [&](const State* later, int64_t gap) {
    launch(gpu, tasks.items(), JoinBlocks<Fold>{tasks, fold, joined, later, gap, spare});
    joined = spare;
    std::swap(spare, other_spare);
  };
  for (int bit = bit_width(count) - 2; bit >= 0; --bit) {
    join(joined, count >> (bit + 1));
    if ((count >> bit) % 2 == 1) join(room, 1);
  }
  return joined;
}

}  // namespace

void CudaBackend::rolling(const Reduction& reduction, const Lines& x, Missing missing,
                          std::optional<int64_t> window, const Lines& out) const {
  const Batch batch(x);
  const WindowBlocks blocks = WindowBlocks::of(window, longest_window_block);
  const int64_t results = out.length();
  const bool across = batch.side_by_side() > 1;
  const BlockTasks tasks{batch.lines(), ceil_div(results, blocks.length), across};
  const BlockTasks totalled{batch.lines(), blocks.totalled(results), across};
  folds::with_window_fold(
      reduction, x.dtype(), missing, window.value_or(0), out.dtype(),
      [&]<class Fold, class T>(const Fold& fold, T, const folds::FoldDTypes& dtypes) {
        using State = typename Fold::State;
        const Operand source = batch.operand(x, dtypes.reads).blanking(dtypes.blanked);
        const DeviceBuffer<State> room(gpu_, 3 * totalled.lines * totalled.blocks);
        const State* middles = nullptr;
        if (totalled.blocks > 0) {
          launch(gpu_, totalled.items(),
                 TotalBlocks<T, Fold>{totalled, fold, blocks.length, source, room.data()});
          middles = join_middles(gpu_, totalled, fold, blocks.middle(results), room.data());
        }
        launch(gpu_, tasks.items(),
               RollBlocks<T, Fold>{tasks, totalled, fold, blocks, results, source, middles,
                                   batch.operand(out, dtypes.gives)});
      });
}

}  // namespace lx::cuda
