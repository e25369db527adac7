#pragma once

#include "exec/iterator.h"
#include "exec/progress.h"
#include "exec/scratch.h"
#include "exec/threads.h"

namespace lx::cpu {

/// Calls `body(tile, worker)` for every tile, where each thread's worker comes from `plan`.
/// `item_bytes` is the memory traffic of one element.
template <class Plan, class Body>
void for_each_tile(const Tiling& tiling, const Array& out, int64_t item_bytes, const Plan& plan,
                   const Body& body) {
  const Team team = Team::for_work(out.size(), item_bytes);
  const Scratch workers(team.size(), plan);
  expect_work(out.size());
  team.for_each(tiling.count(), tiling.tile_size() * out.item_bytes(),
                [&](int64_t index, int64_t worker) {
                  const Tile tile = tiling[index];
                  body(tile, workers[worker]);
                  checkpoint(tile.size());
                });
}

/// The same for `positions` on every bundle of a sweep: `body(bundle, positions, worker)`.
/// `other` is the operand that `lines` is not.
template <class Plan, class Body>
void for_each_tile(const Sweep& sweep, const Lines& lines, const Lines& other, const Plan& plan,
                   const Body& body) {
  const Cuts groups = sweep.groups({&lines.array, &other.array});
  const Cuts pieces(lines.length(), sweep.tile_length());
  const int64_t item = lines.array.item_bytes();
  const Team team = Team::for_work(lines.array.size(), 2 * item);
  const Scratch workers(team.size(), plan);
  expect_work(lines.array.size());
  team.for_each(sweep.bundles() * pieces.count(), sweep.tile_size() * item,
                [&](int64_t index, int64_t worker) {
                  const Sweep::Task task = Sweep::task(groups, pieces.count(), index);
                  const Sweep::Bundle bundle = sweep.bundle(task.bundle);
                  const Span positions = pieces[task.piece];
                  body(bundle, positions, workers[worker]);
                  checkpoint(bundle.lanes.count * positions.count);
                });
}

}  // namespace lx::cpu
