// Scatter. To keep the order of the values, and to need no atomics, a thread owns its targets:
// whole lane groups if there are enough, and otherwise a range of memory, for which it sifts all
// the indices.
#include "cpu/backend.h"
#include "cpu/gather_plan.h"
#include "cpu/row_access.h"
#include "runtime/progress.h"
#include "runtime/threads.h"

namespace lx::cpu {
namespace {

/// Copies the offsets that lie in `owned` to `kept_offsets`, and their rows of `values` to
/// `buffer`.
template <class K>
Block sift(Span owned, const int64_t* offsets, const Block values, int64_t* kept_offsets,
           std::byte* buffer) {
  Block kept{buffer, 0, values.columns, values.columns};
  for (int64_t r = 0; r < values.rows; ++r) {
    const int64_t offset = offsets[r];
    const bool is_owned =
        static_cast<uint64_t>(offset - owned.first) < static_cast<uint64_t>(owned.count);
    kept_offsets[kept.rows] = offset;
    if (values.columns == 1) {
      *kept.row<K>(kept.rows) = *values.row<K>(r);
    } else if (is_owned) {
      std::copy_n(values.row<K>(r), values.columns, kept.row<K>(kept.rows));
    }
    kept.rows += is_owned;
  }
  return kept;
}

}  // namespace

void CpuBackend::scatter(ScatterOp op, const Lines& values, const Array& indices,
                         const Lines& x) const {
  scatter_each(op, values, {indices, indices.rank()}, x);
}

void CpuBackend::scatter_each(ScatterOp op, const Lines& values, const Lines& indices,
                              const Lines& x) const {
  const int64_t item = x.array.item_bytes();
  const GatherPlan plan(x, indices, bytes_of<int64_t>);
  const LineTiling& tiling = plan.tiling;
  const Grid source = tiling.grid(values);
  const RowAccess::Target target{plan.x_grid, x, values.length()};
  const RowAccess rows = op == ScatterOp::assign
                             ? RowAccess::assigning(target)
                             : RowAccess::adding(target, op == ScatterOp::saturating_add);

  // Sifting costs more than writing to lines that stay in the cache.
  const Team team = Team::for_work(values.array.size(), item + bytes_of<int64_t>);
  const int64_t sifters = Team::for_work(x.length() * tiling.tile_lanes() / 8, item).size();
  const Span reach = plan.reach();
  const Partition ranges(
      reach, ceil_div(reach.count, std::min(sifters, ceil_div(team.size(), tiling.lane_groups()))));

  struct Worker {
    OffsetReader offsets;
    Reader values;
    int64_t* sifted_offsets;
    std::byte* sifted;
  };
  const Scratch workers(team.size(), [&](Arena& arena) {
    return Worker{OffsetReader(arena, plan), Reader(arena, source, x.dtype(), tiling.tile_size()),
                  arena.take<int64_t>(ranges.count() > 1 ? plan.indices_per_tile() : 0),
                  arena.take<std::byte>(tiling.tile_size() * item)};
  });
  expect_work(values.array.size(), narrow<int>(ranges.count()));
  const int64_t task_bytes = saturating_product(values.length() * tiling.tile_lanes(), item);
  team.for_each(tiling.lane_groups() * ranges.count(), task_bytes, [&](int64_t task, int64_t w) {
    Worker& worker = workers[w];
    const auto store_owned = [&](const LaneGroup& lanes, const int64_t* offsets, Block block) {
      if (ranges.count() > 1) {
        block = with_bits(x.dtype(), [&]<class K>(K) {
          return sift<K>(ranges[task % ranges.count()], offsets, block, worker.sifted_offsets,
                         worker.sifted);
        });
        offsets = worker.sifted_offsets;
      }
      rows.run_at(lanes, offsets, block);
    };
    const LaneGroup group = tiling.group(task / ranges.count());
    for (const Span which : Partition(values.length(), tiling.tile_length())) {
      const Tile tile = tiling.tile(group, which);
      worker.offsets.pair(group, which, worker.values.read(tile), store_owned);
      checkpoint(tile.size());
    }
  });
}

}  // namespace lx::cpu
