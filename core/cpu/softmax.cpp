// A row that fits in the cache costs one read and one write of memory, and one exponential for each
// element. Other lines are folded first, on all cores even if there is only one, and read again.
#include "cpu/kernels/softmax.h"

#include "cpu/backend.h"
#include "cpu/fold.h"
#include "exec/reduce_rules.h"
#include "exec/settings.h"
#include "exec/statistic.h"

namespace lx::cpu {
namespace {

struct Worker {
  Reader reader;
  Writer writer;
};

class Softmax {
 public:
  Softmax(const Reducer& exponentials, const Lines& x, bool logarithm, const Lines& out)
      : x_(x),
        method_{exponentials, summarized_as(x.dtype())},
        kernels_(softmax_kernels(method_.reads, logarithm)),
        item_(method_.item_bytes(x)),
        sweep_(Sweep::of(x, item_)),
        team_(Team::for_work(x.array.size(), 2 * item_)),
        groups_(sweep_.groups({&x.array, &out.array})),
        source_(sweep_.grid(x)),
        target_(sweep_.grid(out)) {}

  void run() const {
    const int64_t bundle_size = sweep_.tile_lanes() * x_.length();
    const bool cached = along() && bundle_size <= settings().chunk_bytes / 4 / item_;
    const int64_t capacity = cached ? bundle_size : sweep_.tile_size();
    const Scratch workers(team_.size(), [&](Carver& carver) {
      return Worker{Reader(carver, source_, method_.reads, capacity),
                    Writer(carver, target_, method_.reads, capacity)};
    });
    expect_work(x_.array.size());
    if (cached) {
      team_.for_each(sweep_.bundles(), bundle_size * item_,
                     [&](int64_t bundle, int64_t w) { whole_rows(bundle, workers[w]); });
      return;
    }
    fold_lines(method_, x_, sweep_, team_,
               [&](Span bundles, States states, const Team& team, int64_t first_worker) {
                 second_pass(bundles, states, team, &workers[first_worker]);
               });
  }

 private:
  bool along() const { return sweep_.direction() == Sweep::Direction::along; }

  void whole_rows(int64_t bundle, Worker& worker) const {
    const Tile tile = sweep_.tile(sweep_.bundle(bundle), {0, x_.length()});
    const Block elements = worker.reader.read(tile);
    worker.writer.produce(tile, [&](const Block& results) { kernels_.rows(elements, results); });
    checkpoint(tile.size());
  }

  void second_pass(Span bundles, States states, const Team& team, Worker* workers) const {
    team.run(bundles.count, [&](int64_t place, int64_t) {
      kernels_.prepare(states[place], sweep_.bundle(bundles.first + place).lanes.count);
    });
    const auto kernel = along() ? kernels_.along : kernels_.across;
    const Cuts groups(bundles, groups_.size());
    const int64_t piece_tiles = ceil_div(settings().chunk_bytes, sweep_.tile_size() * item_);
    const Cuts pieces(x_.length(), piece_tiles * sweep_.tile_length());
    team.run(groups.count() * pieces.count(), [&](int64_t task, int64_t w) {
      const Span group = groups[task / pieces.count()];
      for_each_abreast(sweep_, group, pieces[task % pieces.count()],
                       [&](const Sweep::Bundle& bundle, Span part, int64_t place) {
                         const Tile tile = sweep_.tile(bundle, part);
                         const Block elements = workers[w].reader.read(tile);
                         workers[w].writer.produce(tile, [&](const Block& results) {
                           kernel(elements, results, states[group.first - bundles.first + place]);
                         });
                       });
    });
  }

  const Lines& x_;
  Method method_;
  SoftmaxKernels kernels_;
  int64_t item_;
  Sweep sweep_;
  Team team_;
  Cuts groups_;
  Grid source_;
  Grid target_;
};

}  // namespace

void CpuBackend::softmax(const Lines& x, bool logarithm, const Lines& out) const {
  with_summary_reducer(
      {Statistic::Kind::log_sum_exp}, x.dtype(), std::nullopt,
      [&](const Reducer& exponentials, double) { Softmax(exponentials, x, logarithm, out).run(); });
}

}  // namespace lx::cpu
