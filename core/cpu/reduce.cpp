// One read of the input. With few lines, each is cut into pieces whose states are merged in order.
#include "cpu/backend.h"
#include "cpu/fold.h"
#include "exec/reduce_rules.h"
#include "exec/settings.h"
#include "exec/threads.h"

namespace lx::cpu {
namespace {

struct Method {
  const Reducer& reducer;
  DType reads;
  Missing blanked;
  Question question;
};

Method choose_method(ReduceOp op, const Lines& x, Missing missing, DType result) {
  const DType dtype = x.dtype();
  Question question{.op = op, .length = x.length()};
  switch (op) {
    case ReduceOp::sum:
    case ReduceOp::mean: {
      const DType reads = summed_as(op, dtype, result);
      return {sum_reducer(reads), reads, missing, question};
    }
    case ReduceOp::count:
    case ReduceOp::all:
    case ReduceOp::any:
      question.wanted = counted_by(op, dtype);
      question.missing = Match::equal_to(missing, dtype);
      return {count_reducer(dtype), dtype, std::nullopt, question};
    default: {
      question.ranking = Ranking(dtype, preference_of(op), missing);
      return {extreme_reducer(ranked_as(dtype)), ranked_as(dtype), std::nullopt, question};
    }
  }
}

struct Worker {
  Reader reader;
  Writer writer;
  States states;
};

}  // namespace

void CpuBackend::reduce(ReduceOp op, const Lines& x, Missing missing, const Array& out) const {
  const Method method = choose_method(op, x, missing, out.dtype());
  const Reducer& reducer = method.reducer;
  const int64_t item = std::max(x.array.item_bytes(), item_bytes(method.reads));
  const Sweep sweep = Sweep::of(x, item);
  const Grid source = sweep.grid(x);
  const Grid target = sweep.result_grid(out);
  const int64_t states_bytes =
      round_up(sweep.tile_lanes() * reducer.state_bytes(), cache_line_bytes);

  const Cuts groups = sweep.groups({&x.array});
  const int64_t length = x.length();
  const int64_t least_tiles = ceil_div(settings().chunk_bytes / 8, sweep.tile_size() * item);
  const Cuts pieces = Cuts::at_most(ceil_div(plenty_of_tasks, sweep.bundles()), length,
                                    least_tiles * sweep.tile_length());

  const Team team = Team::for_work(x.array.size(), item);
  const Scratch workers(team.size(), [&](Carver& carver) {
    return Worker{Reader(carver, source, method.reads, sweep.tile_size(), method.blanked),
                  Writer(carver, target, reducer.result_dtype(op), sweep.tile_lanes()),
                  {carver.take<std::byte>(pieces.count() == 1 ? groups.size() * states_bytes : 0),
                   states_bytes}};
  });
  const auto finish = [&](int64_t index, const void* states, Writer& writer) {
    const Sweep::Bundle bundle = sweep.bundle(index);
    writer.produce(Sweep::result_tile(bundle), [&](const Block& results) {
      reducer.finish(method.question, states, bundle.lanes.count, results.data);
    });
  };

  expect_work(x.array.size());
  if (pieces.count() == 1) {
    const int64_t group_bytes =
        saturating_product(length * sweep.tile_lanes() * groups.size(), item);
    team.for_each(groups.count(), group_bytes, [&](int64_t index, int64_t w) {
      const Span group = groups[index];
      Worker& worker = workers[w];
      fold(reducer, method.question, sweep, worker.reader, group, {0, length}, worker.states);
      for (int64_t place = 0; place < group.count; ++place)
        finish(group.first + place, worker.states[place], worker.writer);
    });
    return;
  }

  const Buffer<std::byte> partials(pieces.count() * sweep.bundles() * states_bytes);
  const auto partial = [&](int64_t piece, int64_t bundle) {
    return &partials[(piece * sweep.bundles() + bundle) * states_bytes];
  };
  team.run(groups.count() * pieces.count(), [&](int64_t task, int64_t w) {
    const Span group = groups[task / pieces.count()];
    const int64_t piece = task % pieces.count();
    fold(reducer, method.question, sweep, workers[w].reader, group, pieces[piece],
         {partial(piece, group.first), states_bytes});
  });
  for (int64_t bundle = 0; bundle < sweep.bundles(); ++bundle) {
    for (int64_t piece = 1; piece < pieces.count(); ++piece)
      reducer.merge(partial(0, bundle), partial(piece, bundle), sweep.bundle(bundle).lanes.count);
    finish(bundle, partial(0, bundle), workers[0].writer);
  }
}

}  // namespace lx::cpu
