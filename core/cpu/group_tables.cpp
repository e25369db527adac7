// One read. Few lines are cut into pieces, by their shape alone. By key, each later piece has
// tables of its own, which are merged in order; where those would be too large, threads divide the
// groups among them instead, and each sifts all the keys. By segment, pieces meet only at their
// ends.
#include "cpu/group_tables.h"

#include <algorithm>

#include "cpu/fold.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

/// Fewer than a plain reduction has, since each may need tables.
constexpr int64_t plenty_of_group_tasks = 64;

int64_t tables_to_hold(int64_t lane_groups, int64_t abreast, int64_t table_bytes) {
  if (lane_groups < plenty_of_group_tasks) return lane_groups;
  const int64_t affordable = spare_bytes() / 4 / table_bytes;
  const int64_t wanted =
      std::max(2 * settings().chunk_bytes / table_bytes, thread_limit() * abreast);
  return std::clamp<int64_t>(std::min(wanted, affordable), 1, lane_groups);
}

}  // namespace

GroupTables::GroupTables(const GroupReducer& reducer, const Lines& model, int64_t groups,
                         bool all_at_once)
    : reducer_(reducer),
      groups_(groups),
      item_bytes_(
          std::max({model.array.item_bytes(), item_bytes(reducer.dtypes.reads), bytes_of<float>})),
      tiling_(LineTiling::of(model, item_bytes_)),
      abreast_(tiling_.waves({&model.array}).size()),
      table_states_(round_up(tiling_.tile_lanes() * groups, cache_line_bytes)),
      capacity_(all_at_once ? lane_groups()
                            : tables_to_hold(lane_groups(), abreast_, table_bytes())),
      states_(saturating_product(capacity_, table_bytes())) {}

Partition GroupTables::pieces_of(const Lines& x, int64_t most) const {
  const int64_t least_tiles =
      ceil_div(settings().chunk_bytes / 8, tiling_.tile_size() * item_bytes_);
  return Partition::at_most(std::min(most, ceil_div(plenty_of_group_tasks, lane_groups())),
                            x.length(), least_tiles * tiling_.tile_length());
}

Reader GroupTables::reader(Arena& arena, const Grid& source) const {
  const folds::FoldDTypes& dtypes = reducer_.dtypes;
  return {arena, source, dtypes.reads, tiling_.tile_size(), dtypes.blanked, dtypes.stand_in};
}

void GroupTables::for_each_strip(FunctionRef<void(Span)> visit) const {
  const Partition strips(held_.count * table_states_, tile_elements(bytes_of<double>));
  Team::for_work(strips.total(), reducer_.state_bytes)
      .for_each(strips.count(), strips.size() * reducer_.state_bytes, [&](int64_t strip, int64_t) {
        visit(strips[strip]);
        poll();
      });
}

void GroupTables::start(Span lane_groups) {
  held_ = lane_groups;
  for_each_strip(
      [&](Span strip) { reducer_.start(state(states_.data(), strip.first), strip.count); });
}

void GroupTables::add_by_keys(const Lines& x, const Array& keys) const {
  // Starting and merging further tables must take little time, and they must take little room.
  const int64_t affordable = std::min(x.length() / 16 / groups_,
                                      8 * settings().chunk_bytes / table_bytes() / lane_groups());
  const Partition pieces = pieces_of(x, 1 + affordable);
  const int64_t held_states = held_.count * table_states_;
  const Buffer<std::byte> later((pieces.count() - 1) * held_states * reducer_.state_bytes);
  const auto tables_of = [&](int64_t piece) {
    return piece == 0 ? states_.data() : state(later.data(), (piece - 1) * held_states);
  };

  const Team team = Team::for_work(held_elements(x), item_bytes_ + bytes_of<int64_t>);
  const Partition waves(held_, abreast_);
  const int64_t tasks = pieces.count() * waves.count();
  const bool is_large = table_bytes() > settings().chunk_bytes;
  const Partition shares =
      Partition::at_most(is_large ? ceil_div(team.size(), tasks) : 1, groups_, 1);
  const Grid source = tiling_.grid(x);
  const Grid key_grid = Grid::of_lines({keys, 1});
  const Scratch readers(team.size(), [&](Arena& arena) {
    return std::pair{reader(arena, source),
                     Reader(arena, key_grid, DType::int64, tiling_.tile_length())};
  });

  const auto add_tile = [&](const Block& elements, const TileKeys& tile_keys, std::byte* states) {
    if (!is_along()) return reducer_.add_rows(elements, tile_keys, states);
    const auto add = is_large ? &GroupReducer::add_line_sifted : &GroupReducer::add_line;
    for (int64_t lane = 0; lane < elements.rows; ++lane) {
      (reducer_.*add)(elements.row(lane, reducer_.dtypes.reads), tile_keys,
                      state(states, lane * groups_));
    }
  };
  if (pieces.count() > 1) {
    for_each_strip([&](Span strip) {
      for (int64_t piece = 1; piece < pieces.count(); ++piece)
        reducer_.start(state(tables_of(piece), strip.first), strip.count);
    });
  }
  team.run(tasks * shares.count(), [&](int64_t index, int64_t worker) {
    const int64_t task = index / shares.count();
    const int64_t piece = task / waves.count();
    const Span wave = waves[task % waves.count()];
    auto& [elements, its_keys] = readers[worker];
    for (const Span part : Partition(pieces[piece], tiling_.tile_length())) {
      const std::span read(its_keys.template read_run<int64_t>(Grid::line_tile(0, part)),
                           part.count);
      for (int64_t group = wave.first; group < wave.end(); ++group) {
        const Tile tile = tiling_.tile(tiling_.group(group), part);
        add_tile(elements.read(tile), {read, groups_, shares[index % shares.count()]},
                 table(tables_of(piece), group));
        checkpoint(ceil_div(tile.size(), shares.count()));
      }
    }
  });
  if (pieces.count() == 1) return;
  for_each_strip([&](Span strip) {
    for (int64_t piece = 1; piece < pieces.count(); ++piece) {
      reducer_.merge(state(states_.data(), strip.first), state(tables_of(piece), strip.first),
                     strip.count);
    }
  });
}

void GroupTables::add_segment_tile(const Block& elements, Span positions,
                                   std::span<const int64_t> ends, int64_t* keys,
                                   std::byte* states) const {
  const int64_t segments = std::ssize(ends);
  int64_t segment = std::ranges::upper_bound(ends, positions.first) - ends.begin();
  if (is_along()) {
    for (int64_t lane = 0; lane < elements.rows; ++lane) {
      reducer_.add_segments(elements.row(lane, reducer_.dtypes.reads), positions, &ends[segment],
                            state(states, lane * segments + segment));
    }
    return;
  }
  for (int64_t row = 0; row < positions.count; ++row) {
    while (ends[segment] <= positions.first + row) ++segment;
    keys[row] = segment;
  }
  reducer_.add_rows(elements, {std::span(keys, positions.count), segments, {0, segments}}, states);
}

void GroupTables::add_segments(const Lines& x, std::span<const int64_t> offsets,
                               int64_t origin) const {
  const std::span<const int64_t> ends = offsets.subspan(1);
  const Partition pieces = pieces_of(x, plenty_of_group_tasks);
  const auto first_segment = [&](int64_t piece) {
    return std::ranges::upper_bound(ends, origin + pieces[piece].first) - ends.begin();
  };
  // An earlier piece may be at work on the first segment of a later one, which so has other states.
  const int64_t lanes = tiling_.tile_lanes();
  const int64_t carry_states = round_up(lanes, cache_line_bytes);
  const Buffer<std::byte> carries((pieces.count() - 1) * held_.count * carry_states *
                                  reducer_.state_bytes);
  const auto carry = [&](int64_t piece, int64_t group) {
    return state(carries.data(), ((piece - 1) * held_.count + group - held_.first) * carry_states);
  };

  const Team team = Team::for_work(held_elements(x), 2 * item_bytes_);
  const Partition waves(held_, abreast_);
  const Grid source = tiling_.grid(x);
  const Scratch workers(team.size(), [&](Arena& arena) {
    return std::pair{reader(arena, source),
                     arena.take<int64_t>(is_along() ? 0 : tiling_.tile_length())};
  });
  team.run(pieces.count() * waves.count(), [&](int64_t task, int64_t w) {
    const int64_t piece = task / waves.count();
    const Span wave = waves[task % waves.count()];
    const auto add = [&](Span positions, std::span<const int64_t> own_ends, const auto& states_of) {
      for_each_abreast(tiling_, wave, positions,
                       [&](const LaneGroup& group, Span part, int64_t place) {
                         add_segment_tile(workers[w].first.read(tiling_.tile(group, part)),
                                          {origin + part.first, part.count}, own_ends,
                                          workers[w].second, states_of(wave.first + place));
                       });
    };
    Span rest = pieces[piece];
    if (piece > 0) {
      const std::span<const int64_t> end = ends.subspan(first_segment(piece), 1);
      const int64_t seam = std::min(end[0] - origin, rest.end());
      reducer_.start(carry(piece, wave.first), wave.count * carry_states);
      add({rest.first, seam - rest.first}, end, [&](int64_t group) { return carry(piece, group); });
      rest = {seam, rest.end() - seam};
    }
    add(rest, ends, [&](int64_t group) { return table(states_.data(), group); });
  });

  for (int64_t piece = 1; piece < pieces.count(); ++piece) {
    const int64_t segment = first_segment(piece);
    for (int64_t group = held_.first; group < held_.end(); ++group) {
      const int64_t own_lanes = tiling_.group(group).lanes.count;
      const int64_t adjacent = is_along() ? 1 : own_lanes;
      for (int64_t lane = 0; lane < own_lanes; lane += adjacent) {
        reducer_.merge(state(table(states_.data(), group), lane * groups_ + segment * adjacent),
                       state(carry(piece, group), lane), adjacent);
      }
    }
  }
}

void GroupTables::finish(const Lines& out) const {
  const DType gives = reducer_.dtypes.gives;
  const Partition parts(groups_, tile_elements(bytes_of<double>) / tiling_.tile_lanes());
  const int64_t tile_size = parts.size() * tiling_.tile_lanes();
  const Grid target = tiling_.grid(out);
  const Team team = Team::for_work(held_elements(out), reducer_.state_bytes + item_bytes(gives));
  const Scratch writers(team.size(),
                        [&](Arena& arena) { return Writer(arena, target, gives, tile_size); });
  team.for_each(
      held_.count * parts.count(), tile_size * item_bytes(gives), [&](int64_t task, int64_t w) {
        const int64_t group = held_.first + task / parts.count();
        const Span part = parts[task % parts.count()];
        const Tile tile = tiling_.tile(tiling_.group(group), part);
        const int64_t pitch = is_along() ? groups_ : tile.columns.count;
        std::byte* states =
            state(table(states_.data(), group), part.first * (is_along() ? 1 : pitch));
        writers[w].produce(tile, [&](const Block& results) {
          if (results.is_packed() && pitch == results.columns)
            return reducer_.finish(states, tile.size(), results.data);
          for (int64_t r = 0; r < results.rows; ++r)
            reducer_.finish(state(states, r * pitch), results.columns, results.row(r, gives));
        });
        checkpoint(tile.size());
      });
}

}  // namespace lx::cpu
