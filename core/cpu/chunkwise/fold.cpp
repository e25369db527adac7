// Each box is folded by the ordinary driver, and its states merged into those of the earlier boxes
// of the same lines.
#include "cpu/chunkwise/fold.h"

#include <cstring>

#include "source/chunk_walk.h"

namespace lx::cpu {
namespace {

/// The states of some lines, while their boxes go by.
class RunningFold {
 public:
  /// One tiling serves all the boxes, so that their lanes agree. `model` is as large as any.
  RunningFold(const ReducePlan& plan, const Lines& model)
      : plan_(plan),
        tiling_(LineTiling::of(model, plan.item_bytes(model))),
        group_bytes_(round_up(tiling_.tile_lanes() * plan.reducer.state_bytes(), cache_line_bytes)),
        states_(tiling_.lane_groups() * group_bytes_) {}

  /// `part` is a box of `line_shape` on each line.
  void add(const Lines& x, const Box& part, const Dims& line_shape) {
    const Reducer& reducer = plan_.reducer;
    const auto position_in_line = [&](int64_t own) { return part.position_in(line_shape, own); };
    const Team team = Team::for_work(x.array.size(), plan_.item_bytes(x));
    fold_lines(plan_, x, tiling_, team, [&](Span groups, States own, const Team&, int64_t) {
      for (int64_t place = 0; place < groups.count; ++place) {
        const int64_t lanes = tiling_.group(groups.first + place).lanes.count;
        std::byte* so_far = states()[groups.first + place];
        reducer.renumber(own[place], lanes, position_in_line);
        if (is_empty_) {
          std::memcpy(so_far, own[place], lanes * reducer.state_bytes());
        } else {
          reducer.merge(so_far, own[place], lanes);
        }
      }
    });
    is_empty_ = false;
  }

  void finish(const Array& out) const {
    const Grid target = tiling_.result_grid(out);
    const Scratch writer(1, [&](Arena& arena) {
      return Writer(arena, target, plan_.reducer.result_dtype(plan_.params.op),
                    tiling_.tile_lanes());
    });
    finish_lines(plan_, tiling_, {0, tiling_.lane_groups()}, states(), writer[0]);
  }

 private:
  States states() const { return {states_.data(), group_bytes_}; }

  const ReducePlan& plan_;
  LineTiling tiling_;
  int64_t group_bytes_;
  Buffer<std::byte> states_;
  bool is_empty_ = true;
};

}  // namespace

void reduce_by_boxes(const ReducePlan& plan, const Lines& x, const Array& out) {
  if (const auto merged = MergedAxis::in(x.array))
    return reduce_by_boxes(plan, merged->split(x),
                           merged->is_line_axis(x) ? out : merged->split(out));
  const int64_t rank = x.batch_rank();
  const Dims line_shape = x.array.shape().from(rank);
  const ChunkWalk walk({&x.array}, {.long_axes = x.line_axes()});
  std::optional<RunningFold> running;
  walk.run([&](const Box& box) {
    const Box batch = box.first(rank);
    const Box part = box.from(rank);
    if (part.shape == line_shape) return reduce_by_tiles(plan, box.of(x), batch.of(out));
    if (!running) running.emplace(plan, (batch + Box::whole(walk.box_shape().from(rank))).of(x));
    running->add(box.of(x), part, line_shape);
    if (!part.ends(line_shape)) return;
    running->finish(batch.of(out));
    running.reset();
  });
}

}  // namespace lx::cpu
