#include "cpu/gather_plan.h"

#include <cstdlib>
#include <utility>

#include "cpu/kernels/offsets.h"

namespace lx::cpu {
namespace {

bool are_all_the_same(const Lines& lines) {
  const Layout batch(lines.array, Dims::counting(0, lines.batch_rank()));
  return batch.is_even() && batch.step() == 0;
}

/// `reach`, and all that lies a position of `axes` away from it.
Span spread(Span reach, const Layout& axes) {
  for (int64_t axis = 0; axis < axes.extents().size(); ++axis) {
    const int64_t distance = (axes.extents()[axis] - 1) * axes.strides()[axis];
    reach = {reach.first + std::min<int64_t>(distance, 0), reach.count + std::abs(distance)};
  }
  return reach;
}

}  // namespace

GatherPlan::GatherPlan(const Lines& x, const Lines& indices, int64_t item_bytes)
    : whole_rows(are_all_the_same(indices)),
      line_length(x.length()),
      tiling(LineTiling::across(x, indices.length(), whole_rows ? item_bytes : bytes_of<int64_t>)),
      x_grid(tiling.grid(x)),
      index_grid(whole_rows ? Grid::of_lines(indices) : tiling.grid(indices)) {}

Span GatherPlan::reach() const {
  const Span rows = spread({0, 1}, x_grid.rows());
  return whole_rows ? rows : spread(rows, x_grid.columns());
}

OffsetReader::OffsetReader(Arena& arena, const GatherPlan& plan)
    : plan_(&plan),
      indices_(arena, plan.index_grid, DType::int64, plan.indices_per_tile()),
      offsets_(arena.take<int64_t>(plan.indices_per_tile())),
      lane_offsets_(arena.take<int64_t>(plan.whole_rows ? 0 : plan.tiling.tile_lanes())) {}

void OffsetReader::pair(const LaneGroup& group, Span which, const Block& values, Visitor visit) {
  if (plan_->whole_rows) {
    if (std::exchange(first_held_, which.first) != which.first)
      read_offsets(Grid::line_tile(0, which));
    return visit(group, offsets_, values);
  }
  const Tile tile = plan_->tiling.tile(group, which);
  read_offsets(tile);
  if (tile.columns.end() > 1) add_lane_offsets(tile);

  // Each element now counts as a row of the first lane.
  const int64_t run = values.is_packed() ? tile.size() : values.columns;
  for (int64_t r = 0; r * run < tile.size(); ++r) {
    visit({group.matrix, {0, 1}}, offsets_ + r * run,
          {values.row(r, plan_->x_grid.dtype()), run, 1, 1});
  }
}

void OffsetReader::read_offsets(const Tile& tile) {
  const Block block = indices_.read(tile);
  const int64_t run = block.is_packed() ? tile.size() : block.columns;
  const Layout& line = plan_->x_grid.rows();
  for (int64_t r = 0; r * run < tile.size(); ++r) {
    // The indices were checked, but another thread could have written to them since.
    indices_to_offsets(block.row<const int64_t>(r), run, plan_->line_length,
                       line.is_even() ? line.step() : 1, offsets_ + r * run);
  }
  if (line.is_even()) return;
  for (int64_t i = 0; i < tile.size(); ++i) offsets_[i] = line.offset(offsets_[i]);
}

void OffsetReader::add_lane_offsets(const Tile& tile) {
  const Layout& lanes = plan_->x_grid.columns();
  const int64_t width = tile.columns.count;
  lanes.for_each_run(tile.columns, [&](Span run) {
    const int64_t start = lanes.offset(run.first);
    const int64_t step = lanes.step();
    int64_t* offsets = lane_offsets_ + (run.first - tile.columns.first);
    for (int64_t lane = 0; lane < run.count; ++lane) offsets[lane] = start + lane * step;
  });
  for (int64_t r = 0; r < tile.rows.count; ++r) {
    for (int64_t lane = 0; lane < width; ++lane) offsets_[r * width + lane] += lane_offsets_[lane];
  }
}

}  // namespace lx::cpu
