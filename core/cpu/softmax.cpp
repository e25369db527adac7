// A row that fits in the cache costs one read and one write of memory, and one exponential for each
// element. Other lines are folded first, on all cores even if there is only one, and read again.
#include "cpu/kernels/softmax.h"

#include "cpu/backend.h"
#include "cpu/fold.h"
#include "math/reduction.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

struct SoftmaxWorker {
  Reader reader;
  Writer writer;
};

class Softmax {
 public:
  Softmax(const Reducer& exponentials, const Lines& x, bool logarithm, const Lines& out)
      : x_(x),
        plan_{exponentials, statistic_dtype(x.dtype())},
        kernels_(softmax_kernels(plan_.reads, logarithm)),
        item_(plan_.item_bytes(x)),
        tiling_(LineTiling::of(x, item_)),
        team_(Team::for_work(x.array.size(), 2 * item_)),
        waves_(tiling_.waves({&x.array, &out.array})),
        source_(tiling_.grid(x)),
        target_(tiling_.grid(out)) {}

  void run() const {
    const int64_t group_size = tiling_.tile_lanes() * x_.length();
    const bool cached = along() && group_size <= settings().chunk_bytes / 4 / item_;
    const int64_t capacity = cached ? group_size : tiling_.tile_size();
    const Scratch workers(team_.size(), [&](Arena& arena) {
      return SoftmaxWorker{Reader(arena, source_, plan_.reads, capacity),
                           Writer(arena, target_, plan_.reads, capacity)};
    });
    expect_work(x_.array.size());
    if (cached) {
      team_.for_each(tiling_.lane_groups(), group_size * item_,
                     [&](int64_t group, int64_t w) { whole_rows(group, workers[w]); });
      return;
    }
    fold_lines(plan_, x_, tiling_, team_,
               [&](Span lane_groups, States states, const Team& team, int64_t first_worker) {
                 second_pass(lane_groups, states, team, &workers[first_worker]);
               });
  }

 private:
  bool along() const { return tiling_.direction() == LineTiling::Direction::along; }

  void whole_rows(int64_t group, SoftmaxWorker& worker) const {
    const Tile tile = tiling_.tile(tiling_.group(group), {0, x_.length()});
    const Block elements = worker.reader.read(tile);
    worker.writer.produce(tile, [&](const Block& results) { kernels_.rows(elements, results); });
    checkpoint(tile.size());
  }

  void second_pass(Span lane_groups, States states, const Team& team,
                   SoftmaxWorker* workers) const {
    team.run(lane_groups.count, [&](int64_t place, int64_t) {
      kernels_.prepare(states[place], tiling_.group(lane_groups.first + place).lanes.count);
    });
    const auto kernel = along() ? kernels_.along : kernels_.across;
    const Partition waves(lane_groups, waves_.size());
    const int64_t piece_tiles = ceil_div(settings().chunk_bytes, tiling_.tile_size() * item_);
    const Partition pieces(x_.length(), piece_tiles * tiling_.tile_length());
    team.run(waves.count() * pieces.count(), [&](int64_t task, int64_t w) {
      const Span wave = waves[task / pieces.count()];
      for_each_abreast(tiling_, wave, pieces[task % pieces.count()],
                       [&](const LaneGroup& group, Span part, int64_t place) {
                         const Tile tile = tiling_.tile(group, part);
                         const Block elements = workers[w].reader.read(tile);
                         workers[w].writer.produce(tile, [&](const Block& results) {
                           kernel(elements, results,
                                  states[wave.first - lane_groups.first + place]);
                         });
                       });
    });
  }

  const Lines& x_;
  ReducePlan plan_;
  SoftmaxKernels kernels_;
  int64_t item_;
  LineTiling tiling_;
  Team team_;
  Partition waves_;
  Grid source_;
  Grid target_;
};

}  // namespace

void CpuBackend::softmax(const Lines& x, bool logarithm, const Lines& out) const {
  with_statistic_reducer(
      {ReduceOp::log_sum_exp}, x.dtype(), std::nullopt,
      [&](const Reducer& exponentials, double) { Softmax(exponentials, x, logarithm, out).run(); });
}

}  // namespace lx::cpu
