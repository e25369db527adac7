#pragma once

#include "cpu/kernels/reducer.h"
#include "cpu/tile_io.h"
#include "exec/iterator.h"
#include "exec/progress.h"
#include "exec/threads.h"

namespace lx::cpu {

/// Long lines are cut into pieces until there are about this many tasks. It is a constant, and
/// not the number of threads, because the cuts decide how floats are rounded.
inline constexpr int64_t plenty_of_tasks = 256;

/// One state per lane, for each of some bundles.
struct States {
  std::byte* data;
  int64_t bundle_bytes;
  std::byte* operator[](int64_t bundle) const { return data + bundle * bundle_bytes; }
};

/// Calls `visit(bundle, positions, place in the group)` for each tile of a group's bundles.
template <class Visitor>
void for_each_abreast(const Sweep& sweep, Span group, Span positions, const Visitor& visit) {
  const Sweep::Bundle first = sweep.bundle(group.first);
  for (const Span part : Cuts(positions, sweep.tile_length())) {
    for (int64_t place = 0; place < group.count; ++place) {
      const Sweep::Bundle bundle = place == 0 ? first : sweep.bundle(group.first + place);
      visit(bundle, part, place);
      checkpoint(bundle.lanes.count * part.count);
    }
  }
}

/// Reduces some positions, one or more, of a group's bundles.
inline void fold(const Reducer& reducer, const Question& question, const Sweep& sweep,
                 Reader& reader, Span group, Span positions, States states) {
  for_each_abreast(sweep, group, positions,
                   [&](const Sweep::Bundle& bundle, Span part, int64_t place) {
                     if (part.first == positions.first)
                       reducer.start(states[place], bundle.lanes.count);
                     const Block elements = reader.read(sweep.tile(bundle, part));
                     if (sweep.direction() == Sweep::Direction::along) {
                       reducer.along(question, elements, part.first, states[place]);
                     } else {
                       reducer.across(question, elements, part.first, states[place]);
                     }
                   });
}

/// How a reduction reads and folds its elements.
struct Method {
  const Reducer& reducer;
  DType reads;
  Missing blanked = std::nullopt;
  double stand_in = 0;
  Question question = {};

  /// What tiles and teams are sized by.
  int64_t item_bytes(const Lines& x) const {
    return std::max(x.array.item_bytes(), lx::item_bytes(reads));
  }

  Reader reader(Carver& carver, const Grid& source, int64_t capacity) const {
    return {carver, source, reads, capacity, blanked, stand_in};
  }
};

/// Takes the states of some bundles' whole lines. It may use `team`, whose workers are numbered
/// from `first_worker` on.
using Conclusion =
    FunctionRef<void(Span bundles, States states, const Team& team, int64_t first_worker)>;

/// Folds every line, on all of a team however few the lines are.
void fold_lines(const Method& method, const Lines& x, const Sweep& sweep, const Team& team,
                Conclusion conclude);

/// The same, with one result for each line.
void reduce_lines(const Method& method, const Lines& x, const Array& out);

}  // namespace lx::cpu
