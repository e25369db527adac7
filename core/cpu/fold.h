#pragma once

#include "cpu/kernels/reducer.h"
#include "cpu/tile_io.h"
#include "exec/iterator.h"
#include "exec/progress.h"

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

}  // namespace lx::cpu
