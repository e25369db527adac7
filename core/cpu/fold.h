#pragma once

#include "cpu/iterator.h"
#include "cpu/kernels/reducer.h"
#include "cpu/tile_io.h"
#include "runtime/progress.h"
#include "runtime/threads.h"

namespace lx::cpu {

/// Long lines are cut into pieces until there are about this many tasks. It is a constant, and
/// not the number of threads, because the cuts decide how floats are rounded.
inline constexpr int64_t plenty_of_tasks = 256;

/// One state per lane, for each of some lane groups.
struct States {
  std::byte* data;
  int64_t group_bytes;
  std::byte* operator[](int64_t group) const { return data + group * group_bytes; }
};

/// Calls `visit(group, positions, place in the wave)` for each tile of a wave's lane groups. It
/// passes over the remaining positions once `is_done()`.
template <class Visitor, class Predicate = std::false_type>
void for_each_abreast(const LineTiling& tiling, Span wave, Span positions, const Visitor& visit,
                      const Predicate& is_done = {}) {
  const LaneGroup first = tiling.group(wave.first);
  for (const Span part : Partition(positions, tiling.tile_length())) {
    if (is_done())
      return checkpoint(wave.count * first.lanes.count * (positions.end() - part.first));
    for (int64_t place = 0; place < wave.count; ++place) {
      const LaneGroup group = place == 0 ? first : tiling.group(wave.first + place);
      visit(group, part, place);
      checkpoint(group.lanes.count * part.count);
    }
  }
}

/// Folds in a tile whose lines start at position `first`.
inline void fold_tile(const Reducer& reducer, const ReduceParams& params, const LineTiling& tiling,
                      const Block& elements, int64_t first, void* states) {
  if (tiling.direction() == LineTiling::Direction::along) {
    reducer.along(params, elements, first, states);
  } else {
    reducer.across(params, elements, first, states);
  }
}

/// How a reduction reads and folds its elements.
struct ReducePlan {
  const Reducer& reducer;
  DType reads;
  Missing blanked = std::nullopt;
  double stand_in = 0;
  ReduceParams params = {};

  /// What tiles and teams are sized by.
  int64_t item_bytes(const Lines& x) const {
    return std::max(x.array.item_bytes(), lx::item_bytes(reads));
  }

  Reader reader(Arena& arena, const Grid& source, int64_t capacity) const {
    return {arena, source, reads, capacity, blanked, stand_in};
  }
};

/// Takes the states of some lane groups' whole lines. It may use `team`, whose workers are numbered
/// from `first_worker` on.
using Conclusion =
    FunctionRef<void(Span lane_groups, States states, const Team& team, int64_t first_worker)>;

/// Folds every line, on all of a team however few the lines are.
void fold_lines(const ReducePlan& plan, const Lines& x, const LineTiling& tiling, const Team& team,
                Conclusion conclude);

/// Writes the results of such states.
void finish_lines(const ReducePlan& plan, const LineTiling& tiling, Span lane_groups, States states,
                  Writer& writer);

/// Both of those, for one result for each line.
void reduce_lines(const ReducePlan& plan, const Lines& x, const Array& out);
/// The same, whatever the chunks of x.
void reduce_by_tiles(const ReducePlan& plan, const Lines& x, const Array& out);

}  // namespace lx::cpu
