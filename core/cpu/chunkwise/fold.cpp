#include "cpu/chunkwise/fold.h"

#include "cpu/running_fold.h"
#include "source/chunk_walk.h"

namespace lx::cpu {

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
