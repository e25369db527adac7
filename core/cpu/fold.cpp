// One read of the input. With few lines, each is cut into pieces whose states are merged in order.
#include "cpu/fold.h"

#include "exec/settings.h"

namespace lx::cpu {
namespace {

struct Worker {
  Reader reader;
  States states;
};

/// False unless x is one line, and it and its result need no plan.
bool reduce_single_tile(const Method& method, const Lines& x, const Array& out) {
  const Reducer& reducer = method.reducer;
  std::byte* elements = single_tile(x.array, method.reads);
  std::byte* result = single_tile(out, out.dtype());
  if (!elements || !result || out.size() != 1 || method.blanked) return false;
  const Buffer<std::byte> state(reducer.state_bytes());
  alignas(uint64_t) std::byte value[sizeof(uint64_t)];
  reducer.start(state.data(), 1);
  reducer.along(method.question, {elements, 1, x.length(), x.length()}, 0, state.data());
  reducer.finish(method.question, state.data(), 1, value);
  convert_kernel(reducer.result_dtype(method.question.op), out.dtype())(value, result, 1);
  checkpoint(x.length());
  return true;
}

/// False unless the lines lie one after another, and the reducer has a kernel for their length.
bool reduce_short_lines(const Method& method, const Lines& x, const Array& out) {
  const Reducer::ShortLines kernel = method.reducer.short_lines(method.question);
  if (!kernel || !x.array.is_contiguous(Order::row_major)) return false;
  const int64_t length = x.length();
  const Grid source = Grid::of_lines({x.array, x.array.rank()});
  const Grid target = Grid::of_lines({out, out.rank()});
  const Cuts tiles(x.count(), tile_elements(method.item_bytes(x)) / length);
  const Team team = Team::for_work(x.array.size(), method.item_bytes(x));
  const Scratch workers(team.size(), [&](Carver& carver) {
    return std::pair{
        method.reader(carver, source, tiles.size() * length),
        Writer(carver, target, method.reducer.result_dtype(method.question.op), tiles.size())};
  });
  const int64_t line_bytes = length * item_bytes(method.reads);
  expect_work(x.array.size());
  team.for_each(tiles.count(), tiles.size() * line_bytes, [&](int64_t index, int64_t w) {
    auto& [reader, writer] = workers[w];
    const Span lines = tiles[index];
    const Block elements =
        reader.read(Grid::line_tile(0, {lines.first * length, lines.count * length}));
    writer.produce_row(Grid::line_tile(0, lines), [&](Span piece, std::byte* results) {
      kernel(elements.data + piece.first * line_bytes, piece.count, results);
    });
    checkpoint(elements.columns);
  });
  return true;
}

}  // namespace

void fold_lines(const Method& method, const Lines& x, const Sweep& sweep, const Team& team,
                Conclusion conclude) {
  const Reducer& reducer = method.reducer;
  const int64_t item = method.item_bytes(x);
  const Grid source = sweep.grid(x);
  const int64_t states_bytes =
      round_up(sweep.tile_lanes() * reducer.state_bytes(), cache_line_bytes);

  const Cuts groups = sweep.groups({&x.array});
  const int64_t length = x.length();
  const int64_t least_tiles = ceil_div(settings().chunk_bytes / 8, sweep.tile_size() * item);
  const Cuts pieces = Cuts::at_most(ceil_div(plenty_of_tasks, sweep.bundles()), length,
                                    least_tiles * sweep.tile_length());

  const Scratch workers(team.size(), [&](Carver& carver) {
    return Worker{method.reader(carver, source, sweep.tile_size()),
                  {carver.take<std::byte>(pieces.count() == 1 ? groups.size() * states_bytes : 0),
                   states_bytes}};
  });

  expect_work(x.array.size());
  if (pieces.count() == 1) {
    const int64_t group_bytes =
        saturating_product(length * sweep.tile_lanes() * groups.size(), item);
    team.for_each(groups.count(), group_bytes, [&](int64_t index, int64_t w) {
      Worker& worker = workers[w];
      fold(reducer, method.question, sweep, worker.reader, groups[index], {0, length},
           worker.states);
      conclude(groups[index], worker.states, Team::solo(), w);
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
  // Lanes are merged on all cores too: with a hundred, one thread would take as long as the read.
  constexpr int64_t lanes_at_a_time = 64;
  const int64_t strips = ceil_div(sweep.tile_lanes(), lanes_at_a_time);
  const Team mergers = Team::for_work(pieces.count() * sweep.bundles(), states_bytes);
  mergers.at_most(team.size()).run(sweep.bundles() * strips, [&](int64_t task, int64_t) {
    const int64_t bundle = task / strips;
    const int64_t first = task % strips * lanes_at_a_time;
    const int64_t lanes = std::min(lanes_at_a_time, sweep.bundle(bundle).lanes.count - first);
    if (lanes <= 0) return;  // the last bundle may be narrower
    const int64_t start = first * reducer.state_bytes();
    for (int64_t piece = 1; piece < pieces.count(); ++piece)
      reducer.merge(partial(0, bundle) + start, partial(piece, bundle) + start, lanes);
  });
  conclude({0, sweep.bundles()}, {partials.data(), states_bytes}, team, 0);
}

void reduce_lines(const Method& method, const Lines& x, const Array& out) {
  if (reduce_single_tile(method, x, out) || reduce_short_lines(method, x, out)) return;
  const Reducer& reducer = method.reducer;
  const Sweep sweep = Sweep::of(x, method.item_bytes(x));
  const Team team = Team::for_work(x.array.size(), method.item_bytes(x));
  const Grid target = sweep.result_grid(out);
  const Scratch writers(team.size(), [&](Carver& carver) {
    return Writer(carver, target, reducer.result_dtype(method.question.op), sweep.tile_lanes());
  });
  fold_lines(method, x, sweep, team, [&](Span bundles, States states, const Team&, int64_t w) {
    for (int64_t place = 0; place < bundles.count; ++place) {
      const Sweep::Bundle bundle = sweep.bundle(bundles.first + place);
      writers[w].produce(Sweep::result_tile(bundle), [&](const Block& results) {
        reducer.finish(method.question, states[place], bundle.lanes.count, results.data);
      });
    }
  });
}

}  // namespace lx::cpu
