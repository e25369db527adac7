#include "cpu/running_fold.h"

#include <cstring>

namespace lx::cpu {

RunningFold::RunningFold(const ReducePlan& plan, const Lines& model)
    : plan_(plan),
      tiling_(LineTiling::of(model, plan.item_bytes(model))),
      group_bytes_(round_up(tiling_.tile_lanes() * plan.reducer.state_bytes(), cache_line_bytes)),
      states_(tiling_.lane_groups() * group_bytes_) {}

void RunningFold::add(const Lines& x, const Box& part, const Dims& line_shape) {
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

void RunningFold::finish(const Array& out) const {
  const Grid target = tiling_.result_grid(out);
  const Scratch writer(1, [&](Arena& arena) {
    return Writer(arena, target, plan_.reducer.result_dtype(plan_.params.op), tiling_.tile_lanes());
  });
  finish_lines(plan_, tiling_, {0, tiling_.lane_groups()}, states(), writer[0]);
}

}  // namespace lx::cpu
