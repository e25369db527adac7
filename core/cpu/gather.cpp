// Gather: the indices are read and the result written in order, and x is read where they point.
#include <tuple>

#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/gather_plan.h"
#include "cpu/row_access.h"
#include "source/storing.h"

namespace lx::cpu {

namespace {

/// Whether computing each picked row on its own beats storing all of x.
bool computes_rows(const Lines& x, const LineTiling& tiling, int64_t picks) {
  constexpr int64_t least_row = 256;  // a shorter one takes as long to find
  const int64_t work = saturating_product(saturating_product(picks, tiling.lane_groups()),
                                          std::max(tiling.tile_lanes(), least_row));
  return reads_chunks(x.array) || !fits_in_memory(x.array) ||
         work <= Deferred::of(x.array).shape.product();
}

}  // namespace

void CpuBackend::gather(const Lines& x, const Array& indices, const Lines& out) const {
  const Lines picks{indices, indices.rank()};
  if (!x.array.is_deferred()) return gather_each(x, picks, out);
  const LineTiling tiling = LineTiling::across(x, out.length(), bytes_of<int64_t>);
  if (!computes_rows(x, tiling, out.length())) return gather_each(x, picks, out);
  const Grid source = tiling.grid(x);
  const Grid index_grid = Grid::of_lines(picks);
  const Grid target = tiling.grid(out);
  for_each_tile(
      tiling, out, x,
      [&](Arena& arena) {
        return std::tuple{Reader(arena, index_grid, DType::int64, tiling.tile_length()),
                          RowReader(arena, source, tiling),
                          Writer(arena, target, x.dtype(), tiling.tile_size())};
      },
      [&](const LaneGroup& group, Span which, auto& worker) {
        const auto* positions =
            std::get<Reader>(worker).template read_run<int64_t>(Grid::line_tile(0, which));
        std::get<Writer>(worker).produce(tiling.tile(group, which), [&](const Block& block) {
          std::get<RowReader>(worker).read(group, positions, block);
        });
      });
}

void CpuBackend::gather_each(const Lines& x, const Lines& indices, const Lines& out) const {
  x.array.storage().store();
  const GatherPlan plan(x, indices, x.array.item_bytes());
  const LineTiling& tiling = plan.tiling;
  const Grid target = tiling.grid(out);
  const RowAccess rows = RowAccess::gathering({plan.x_grid, x, out.length()});
  const auto fetch = [&](const LaneGroup& group, const int64_t* offsets, const Block& block) {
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
