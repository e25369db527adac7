// One read of the input. With few lines, each is cut into pieces whose states are merged in order.
// The read ends where the results are settled, as that of `any` is by a true element.
#include "cpu/fold.h"

#include <atomic>

#include "cpu/chunkwise/fold.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

struct FoldWorker {
  Reader reader;
  States states;
};

/// How many pieces of a wave's lines can bear on their results: those up to the first that settles
/// them. Threads may have begun later ones, but the results are the same without those.
class PiecesNeeded {
 public:
  explicit PiecesNeeded(int64_t all) : count_(all) {}

  int64_t count() const { return std::atomic_ref(count_).load(std::memory_order_relaxed); }
  void end_with(int64_t piece) {
    for (int64_t seen = count(); piece + 1 < seen;) {
      if (std::atomic_ref(count_).compare_exchange_weak(seen, piece + 1)) return;
    }
  }

 private:
  mutable int64_t count_;
};

/// Reduces some positions, one or more, of a wave's lane groups, unless they turn out `is_moot()`.
/// True if they settle all its results.
template <class Predicate = std::false_type>
bool fold(const ReducePlan& plan, const LineTiling& tiling, Reader& reader, Span wave,
          Span positions, States states, const Predicate& is_moot = {}) {
  const Reducer& reducer = plan.reducer;
  bool is_settled = false;
  const auto fold_in = [&](const LaneGroup& group, Span part, int64_t place) {
    if (part.first == positions.first) reducer.start(states[place], group.lanes.count);
    const Block elements = reader.read(tiling.tile(group, part));
    fold_tile(reducer, plan.params, tiling, elements, part.first, states[place]);
    // At the end of the lines there is nothing left to save.
    is_settled = (place == 0 || is_settled) && part.end() < plan.params.length &&
                 reducer.is_settled(plan.params, states[place], group.lanes.count);
  };
  for_each_abreast(tiling, wave, positions, fold_in, [&] { return is_settled || is_moot(); });
  return is_settled;
}

/// False unless x is one line, and it and its result need no plan.
bool reduce_single_tile(const ReducePlan& plan, const Lines& x, const Array& out) {
  const Reducer& reducer = plan.reducer;
  std::byte* elements = single_tile(x.array, plan.reads);
  std::byte* result = single_tile(out, out.dtype());
  if (!elements || !result || out.size() != 1 || plan.blanked) return false;
  const Buffer<std::byte> state(reducer.state_bytes());
  alignas(uint64_t) std::byte value[sizeof(uint64_t)];
  reducer.start(state.data(), 1);
  reducer.along(plan.params, {elements, 1, x.length(), x.length()}, 0, state.data());
  reducer.finish(plan.params, state.data(), 1, value);
  convert_kernel(reducer.result_dtype(plan.params.op), out.dtype())(value, result, 1);
  checkpoint(x.length());
  return true;
}

/// False unless the lines lie one after another, and the reducer has a kernel for their length.
bool reduce_short_lines(const ReducePlan& plan, const Lines& x, const Array& out) {
  const Reducer::ShortLines kernel = plan.reducer.short_lines(plan.params);
  if (!kernel || !x.array.is_contiguous(Order::row_major)) return false;
  const int64_t length = x.length();
  const Grid source = Grid::of_lines({x.array, x.array.rank()});
  const Grid target = Grid::of_lines({out, out.rank()});
  const Partition tiles(x.count(), tile_elements(plan.item_bytes(x)) / length);
  const Team team = Team::for_work(x.array.size(), plan.item_bytes(x));
  const Scratch workers(team.size(), [&](Arena& arena) {
    return std::pair{
        plan.reader(arena, source, tiles.size() * length),
        Writer(arena, target, plan.reducer.result_dtype(plan.params.op), tiles.size())};
  });
  const int64_t line_bytes = length * item_bytes(plan.reads);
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

/// False unless the lines lie side by side, and are so short that a tile can hold many of them
/// whole. Those go to their results a strip at a time, so that the states stay in the L1 cache.
bool reduce_whole_columns(const ReducePlan& plan, const Lines& x, const LineTiling& tiling,
                          const Team& team, const Array& out) {
  constexpr int64_t many_lanes = 1024;  // which may be traded for length
  const Span all{0, x.length()};
  if (tiling.direction() != LineTiling::Direction::across ||
      all.count > tiling.tile_length() * (tiling.tile_lanes() < many_lanes ? 1 : 4))
    return false;
  const Reducer& reducer = plan.reducer;
  const DType gives = reducer.result_dtype(plan.params.op);
  const int64_t strip = tile_elements(2 * std::max(reducer.state_bytes(), item_bytes(gives)));
  const Partition strips(tiling.tile_lanes(), strip);
  const Grid source = tiling.grid(x);
  const Grid target = tiling.result_grid(out);
  const Scratch workers(team.size(), [&](Arena& arena) {
    return std::tuple{plan.reader(arena, source, tiling.tile_size()),
                      arena.take<std::byte>(strips.size() * reducer.state_bytes()),
                      Writer(arena, target, gives, strips.size())};
  });
  const auto reduce_tile = [&](const LaneGroup& group, int64_t w) {
    auto& [reader, states, writer] = workers[w];
    const Block elements = reader.read(tiling.tile(group, all));
    for (const Span lanes : Partition(group.lanes, strips.size())) {
      const Block columns = part_of(elements, all, {lanes.first - group.lanes.first, lanes.count},
                                    item_bytes(plan.reads));
      writer.produce(LineTiling::result_tile({group.matrix, lanes}), [&](const Block& results) {
        reducer.whole_columns(plan.params, columns, states, results.data);
      });
    }
    checkpoint(elements.rows * elements.columns);
  };
  expect_work(x.array.size());
  const int64_t group_bytes = tiling.tile_lanes() * all.count * plan.item_bytes(x);
  team.for_each(tiling.lane_groups(), group_bytes, [&](int64_t index, int64_t w) {
    const LaneGroup group = tiling.group(index);
    for (const Span lanes : Partition(group.lanes, tiling.tile_size() / all.count))
      reduce_tile({group.matrix, lanes}, w);
  });
  return true;
}

}  // namespace

void fold_lines(const ReducePlan& plan, const Lines& x, const LineTiling& tiling, const Team& team,
                Conclusion conclude) {
  const Reducer& reducer = plan.reducer;
  const int64_t item = plan.item_bytes(x);
  const Grid source = tiling.grid(x);
  const int64_t states_bytes =
      round_up(tiling.tile_lanes() * reducer.state_bytes(), cache_line_bytes);

  const Partition waves = tiling.waves({&x.array});
  const int64_t length = x.length();
  // A piece should take far longer to read than its states to start and merge.
  const int64_t least_bytes =
      std::clamp(64 * states_bytes, settings().chunk_bytes / 8, settings().chunk_bytes);
  const int64_t least_tiles = ceil_div(least_bytes, tiling.tile_size() * item);
  const Partition pieces = Partition::at_most(ceil_div(plenty_of_tasks, tiling.lane_groups()),
                                              length, least_tiles * tiling.tile_length());

  const Scratch workers(team.size(), [&](Arena& arena) {
    return FoldWorker{plan.reader(arena, source, tiling.tile_size()),
                      {arena.take<std::byte>(pieces.count() == 1 ? waves.size() * states_bytes : 0),
                       states_bytes}};
  });

  expect_work(x.array.size());
  if (pieces.count() == 1) {
    const int64_t wave_bytes =
        saturating_product(length * tiling.tile_lanes() * waves.size(), item);
    team.for_each(waves.count(), wave_bytes, [&](int64_t index, int64_t w) {
      FoldWorker& worker = workers[w];
      fold(plan, tiling, worker.reader, waves[index], {0, length}, worker.states);
      conclude(waves[index], worker.states, Team::solo(), w);
    });
    return;
  }

  const Buffer<std::byte> partials(pieces.count() * tiling.lane_groups() * states_bytes);
  const auto partial = [&](int64_t piece, int64_t group) {
    return &partials[(piece * tiling.lane_groups() + group) * states_bytes];
  };
  const Scratch needed(waves.count(), [&](Arena&) { return PiecesNeeded(pieces.count()); });
  team.run(waves.count() * pieces.count(), [&](int64_t task, int64_t w) {
    const Span wave = waves[task / pieces.count()];
    const int64_t piece = task % pieces.count();
    PiecesNeeded& own = needed[task / pieces.count()];
    const auto is_moot = [&] { return piece >= own.count(); };
    if (is_moot()) return checkpoint(wave.count * tiling.tile_lanes() * pieces[piece].count);
    if (fold(plan, tiling, workers[w].reader, wave, pieces[piece],
             {partial(piece, wave.first), states_bytes}, is_moot))
      own.end_with(piece);
  });
  // Lanes are merged on all cores too: with a hundred, one thread would take as long as the read.
  constexpr int64_t lanes_at_a_time = 64;
  const int64_t strips = ceil_div(tiling.tile_lanes(), lanes_at_a_time);
  const Team mergers = Team::for_work(pieces.count() * tiling.lane_groups(), states_bytes);
  mergers.at_most(team.size()).run(tiling.lane_groups() * strips, [&](int64_t task, int64_t) {
    const int64_t group = task / strips;
    const int64_t first = task % strips * lanes_at_a_time;
    const int64_t lanes = std::min(lanes_at_a_time, tiling.group(group).lanes.count - first);
    if (lanes <= 0) return;  // the last lane group may be narrower
    const int64_t start = first * reducer.state_bytes();
    const int64_t count = needed[group / waves.size()].count();
    for (int64_t piece = 1; piece < count; ++piece)
      reducer.merge(partial(0, group) + start, partial(piece, group) + start, lanes);
  });
  conclude({0, tiling.lane_groups()}, {partials.data(), states_bytes}, team, 0);
}

void finish_lines(const ReducePlan& plan, const LineTiling& tiling, Span lane_groups, States states,
                  Writer& writer) {
  for (int64_t place = 0; place < lane_groups.count; ++place) {
    const LaneGroup group = tiling.group(lane_groups.first + place);
    writer.produce(LineTiling::result_tile(group), [&](const Block& results) {
      plan.reducer.finish(plan.params, states[place], group.lanes.count, results.data);
    });
  }
}

void reduce_lines(const ReducePlan& plan, const Lines& x, const Array& out) {
  reads_chunks(x.array) ? reduce_by_boxes(plan, x, out) : reduce_by_tiles(plan, x, out);
}

void reduce_by_tiles(const ReducePlan& plan, const Lines& x, const Array& out) {
  if (reduce_single_tile(plan, x, out) || reduce_short_lines(plan, x, out)) return;
  const Reducer& reducer = plan.reducer;
  const LineTiling tiling = LineTiling::of(x, plan.item_bytes(x));
  const Team team = Team::for_work(x.array.size(), plan.item_bytes(x));
  if (reduce_whole_columns(plan, x, tiling, team, out)) return;
  const Grid target = tiling.result_grid(out);
  const Scratch writers(team.size(), [&](Arena& arena) {
    return Writer(arena, target, reducer.result_dtype(plan.params.op), tiling.tile_lanes());
  });
  fold_lines(plan, x, tiling, team, [&](Span lane_groups, States states, const Team&, int64_t w) {
    finish_lines(plan, tiling, lane_groups, states, writers[w]);
  });
}

}  // namespace lx::cpu
