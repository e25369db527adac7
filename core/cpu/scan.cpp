// One read and one write of memory, on all cores even for a single line. A thread totals a piece,
// which leaves it in the cache, passes the running total on to the next piece's thread, and only
// then scans its own. Pieces depend on the shape alone, so the bits do not depend on the threads.
// The total that is passed on is, bit for bit, the piece's last result.
#include "cpu/kernels/scan.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <mutex>

#include "cpu/backend.h"
#include "cpu/fold.h"
#include "math/reduction.h"
#include "runtime/settings.h"
#include "runtime/threads.h"

namespace lx::cpu {
namespace {

/// Lets tasks, which start in order, take turns in that order.
class Relay {
 public:
  template <class Action>
  void in_turn(int64_t task, const Action& action) {
    wait_for(task);
    action();
    const std::lock_guard lock(mutex_);
    turn_ = task + 1;
    passed_.notify_all();
  }

 private:
  /// A turn is usually microseconds away. If not, its thread has lost its core, and needs ours.
  void wait_for(int64_t task) {
    constexpr std::chrono::microseconds patience{50};
    const auto ready = [&] { return turn_ == task; };
    const auto start = std::chrono::steady_clock::now();
    while (!ready()) {
      if (std::chrono::steady_clock::now() - start < patience) continue;
      poll();
      std::unique_lock lock(mutex_);
      passed_.wait_for(lock, report_interval / 2, ready);
    }
  }

  std::atomic<int64_t> turn_ = 0;
  std::mutex mutex_;
  std::condition_variable passed_;
};

struct ScanWorker {
  Reader reader;
  Writer writer;
  States carries;
  std::byte* bases;
  /// The piece of a deferred operand, between the two passes over it.
  std::byte* computed;
};

}  // namespace

void CpuBackend::scan(ScanOp op, const Lines& x, Missing missing, const Lines& out) const {
  const DType dtype = scanned_as(out.dtype());
  const int64_t item = std::max(x.array.item_bytes(), item_bytes(dtype));
  const LineTiling tiling = LineTiling::of(x, item);
  const ScanKernels kernels =
      (op == ScanOp::sum ? running_sums : running_products)(dtype, tiling.direction());
  const Grid source = tiling.grid(x);
  const Grid target = tiling.grid(out);
  const int64_t carries_bytes =
      round_up(tiling.tile_lanes() * kernels.carry_bytes, cache_line_bytes);
  const Partition waves = tiling.waves({&x.array, &out.array});
  const int64_t length = x.length();
  const int64_t piece_tiles = ceil_div(settings().chunk_bytes, tiling.tile_size() * item);
  const Partition pieces(length, piece_tiles * tiling.tile_length());
  const bool task_per_wave = pieces.count() == 1 || tiling.lane_groups() >= plenty_of_tasks;

  const bool keeps_pieces = !task_per_wave && source.computation();
  const int64_t position_bytes = tiling.tile_lanes() * x.array.item_bytes();

  const Team team = Team::for_work(x.array.size(), 2 * item);
  const Scratch workers(team.size(), [&](Arena& arena) {
    return ScanWorker{
        Reader(arena, source, dtype, tiling.tile_size(), missing, identity_of(op)),
        Writer(arena, target, dtype, tiling.tile_size()),
        {arena.take<std::byte>((task_per_wave ? waves.size() : 1) * carries_bytes), carries_bytes},
        arena.take<std::byte>(carries_bytes),
        arena.take_extra(keeps_pieces ? pieces.size() * position_bytes : 0)};
  });
  const auto kept_tile = [&](const ScanWorker& worker, Span part) {
    return keeps_pieces ? worker.computed + part.first % pieces.size() * position_bytes : nullptr;
  };
  const auto scan_piece = [&](const ScanKernels::Pass& pass, Span wave, Span positions,
                              States carries, ScanWorker& worker) {
    for_each_abreast(
        tiling, wave, positions, [&](const LaneGroup& group, Span part, int64_t place) {
          if (part.first == 0) kernels.start(carries[place], group.lanes.count);
          const Tile tile = tiling.tile(group, part);
          const Block elements =
              keeps_pieces ? worker.reader.converted(Block::packed(kept_tile(worker, part), tile))
                           : worker.reader.read(tile);
          worker.writer.produce(tile, [&](const Block& totals) {
            pass.scan(elements, totals, carries[place], worker.bases);
          });
        });
  };

  expect_work(x.array.size(), task_per_wave ? 1 : 2);
  if (task_per_wave) {
    team.for_each(
        waves.count(), saturating_product(length * tiling.tile_lanes() * waves.size(), item),
        [&](int64_t index, int64_t w) {
          scan_piece(kernels.plain, waves[index], {0, length}, workers[w].carries, workers[w]);
        });
    return;
  }

  const Buffer<std::byte> running(waves.size() * carries_bytes);
  // Integers wrap alike in any width, so they are totalled before they are widened.
  const bool adds_as_given =
      op == ScanOp::sum && is_integer(dtype) && !is_float(x.dtype()) && !missing;
  const Reducer* adder = adds_as_given ? &sum_reducer(x.dtype()) : nullptr;
  Relay relay;
  team.run(tiling.lane_groups() * pieces.count(), [&](int64_t index, int64_t w) {
    const LineTiling::Task task = LineTiling::task(waves, pieces.count(), index);
    const int64_t lanes = tiling.group(task.group).lanes.count;
    const Span alone{task.group, 1};
    const Span positions = pieces[task.piece];
    const bool based = task.piece > 0 && kernels.based.scan;
    const ScanKernels::Pass& pass = based ? kernels.based : kernels.plain;
    std::byte* so_far = &running[task.group % waves.size() * carries_bytes];
    ScanWorker& worker = workers[w];
    std::byte* own = worker.carries[0];

    bool may_overflow = false;
    kernels.start(own, lanes);
    for_each_abreast(tiling, alone, positions, [&](const LaneGroup& group, Span part, int64_t) {
      const Tile tile = tiling.tile(group, part);
      Reader& reader = worker.reader;
      const Block given = reader.elements_of(tile, kept_tile(worker, part));
      if (adder) return fold_tile(*adder, {}, tiling, given, 0, own);
      const Block elements = reader.converted(given);
      pass.total(elements, own);
      may_overflow |= based && kernels.may_overflow && kernels.may_overflow(elements);
    });
    bool is_scanned = false;
    relay.in_turn(index, [&] {
      if (task.piece == 0) kernels.start(so_far, lanes);
      is_scanned =
          may_overflow || (based && kernels.cancels && kernels.cancels(so_far, own, lanes));
      // The later pieces then wait, while this one goes on from the running total.
      if (is_scanned) return scan_piece(kernels.plain, alone, positions, {so_far, 0}, worker);
      std::memcpy(worker.bases, so_far, carries_bytes);
      kernels.combine(so_far, own, lanes);
    });
    if (is_scanned) return;
    if (based) kernels.start(own, lanes);
    scan_piece(pass, alone, positions, {based ? own : worker.bases, 0}, worker);
  });
}

}  // namespace lx::cpu
