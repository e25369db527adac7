#pragma once

#include "cpu/iterator.h"
#include "runtime/progress.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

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

/// The same for `positions` on every lane group of a tiling: `body(group, positions, worker)`.
/// `other` is the operand that `lines` is not.
template <class Plan, class Body>
void for_each_tile(const LineTiling& tiling, const Lines& lines, const Lines& other,
                   const Plan& plan, const Body& body) {
  const Partition waves = tiling.waves({&lines.array, &other.array});
  const Partition pieces(lines.length(), tiling.tile_length());
  const int64_t item = lines.array.item_bytes();
  const Team team = Team::for_work(lines.array.size(), 2 * item);
  const Scratch workers(team.size(), plan);
  expect_work(lines.array.size());
  team.for_each(tiling.lane_groups() * pieces.count(), tiling.tile_size() * item,
                [&](int64_t index, int64_t worker) {
                  const LineTiling::Task task = LineTiling::task(waves, pieces.count(), index);
                  const LaneGroup group = tiling.group(task.group);
                  const Span positions = pieces[task.piece];
                  body(group, positions, workers[worker]);
                  checkpoint(group.lanes.count * positions.count);
                });
}

}  // namespace lx::cpu
