// Gather: the indices are read and the result written in order, and x is read where they point.
#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/gather_plan.h"
#include "cpu/row_access.h"

namespace lx::cpu {

void CpuBackend::gather(const Lines& x, const Array& indices, const Lines& out) const {
  gather_each(x, {indices, indices.rank()}, out);
}

void CpuBackend::gather_each(const Lines& x, const Lines& indices, const Lines& out) const {
  const GatherPlan plan(x, indices, x.array.item_bytes());
  const LineTiling& tiling = plan.tiling;
  const Grid target = tiling.grid(out);
  const RowAccess rows = RowAccess::gathering({plan.x_grid, x, out.length()});
  const auto fetch = [&](const LaneGroup& group, int64_t* offsets, const Block& block) {
    rows.run_at(group, offsets, block);
  };
  for_each_tile(
      tiling, out, x,
      [&](Arena& arena) {
        return std::pair{OffsetReader(arena, plan),
                         Writer(arena, target, x.dtype(), tiling.tile_size())};
      },
      [&](const LaneGroup& group, Span which, auto& worker) {
        worker.second.produce(tiling.tile(group, which), [&](const Block& block) {
          worker.first.pair(group, which, block, fetch);
        });
      });
}

}  // namespace lx::cpu
