#pragma once

#include "cpu/kernels/reducer.h"
#include "cpu/tile_io.h"
#include "exec/iterator.h"
#include "exec/progress.h"

namespace lx::cpu {

/// Long lines are cut into pieces until there are about this many tasks. It is a constant, and
/// not the number of threads, because the cuts decide how floats are rounded.
inline constexpr int64_t plenty_of_tasks = 256;

/// Reduces some positions of a bundle to one state per lane.
inline void fold(const Reducer& reducer, const Question& question, const Sweep& sweep,
                 Reader& reader, const Sweep::Bundle& bundle, Span positions, void* states) {
  reducer.start(states, bundle.lanes.count);
  for (const Span part : Cuts(positions, sweep.tile_length())) {
    const Tile tile = sweep.tile(bundle, part);
    if (sweep.direction() == Sweep::Direction::along) {
      reducer.along(question, reader.read(tile), part.first, states);
    } else {
      reducer.across(question, reader.read(tile), part.first, states);
    }
    checkpoint(tile.size());
  }
}

}  // namespace lx::cpu
