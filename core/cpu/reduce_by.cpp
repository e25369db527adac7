// Reductions by key and by segment, on GroupTables. Of stored arrays, the tables of some lines are
// kept while the boxes of those lines go by.
#include "cpu/backend.h"
#include "cpu/group_tables.h"
#include "runtime/progress.h"
#include "source/chunk_walk.h"
#include "source/deferred.h"

namespace lx::cpu {
namespace {

/// `part` is those positions of some lines.
using AddToGroups = FunctionRef<void(const GroupTables&, const Lines& part, Span positions)>;

void reduce_whole_lines(const GroupReducer& reducer, const Lines& x, AddToGroups add,
                        const Lines& out) {
  GroupTables tables(reducer, x, out.length(), false);
  expect_work(x.array.size());
  expect_work(out.array.size());
  for (const Span lane_groups : Partition(tables.lane_groups(), tables.capacity())) {
    tables.start(lane_groups);
    add(tables, x, {0, x.length()});
    tables.finish(out);
  }
}

void reduce_to_groups(const GroupReducer& reducer, const Lines& x, const Array& keys,
                      AddToGroups add, const Lines& out) {
  if (!reads_chunks(x.array) && !reads_chunks(keys))
    return reduce_whole_lines(reducer, x, add, out);
  const int64_t axis = x.batch_rank();
  const BoxWishes wishes{.long_axes = {axis}};
  const Array repeated = reads_chunks(keys) ? broadcast(keys, x.array.shape(), "keys") : keys;
  const ChunkWalk walk =
      reads_chunks(keys) ? ChunkWalk({&x.array, &repeated}, wishes) : ChunkWalk({&x.array}, wishes);
  std::optional<GroupTables> tables;
  walk.run([&](const Box& box) {
    const Box batch = box.first(axis);
    const Span positions{box.start[axis], box.shape[axis]};
    if (positions.count == x.length())
      return reduce_whole_lines(reducer, box.of(x), add, batch.lines_of(out));
    if (!tables) {
      const Box model = batch + Box::whole(walk.box_shape().from(axis));
      tables.emplace(reducer, model.of(x), out.length(), true);
      tables->start({0, tables->lane_groups()});
    }
    add(*tables, box.of(x), positions);
    if (positions.end() < x.length()) return;
    tables->finish(batch.lines_of(out));
    tables.reset();
  });
}

}  // namespace

void CpuBackend::reduce_by(const Reduction& reduction, const Lines& x, const Array& keys,
                           Missing missing, const Lines& out) const {
  const auto add = [&](const GroupTables& tables, const Lines& part, Span positions) {
    tables.add_by_keys(part, sliced(keys, 0, positions.first, positions.end()));
  };
  with_group_reducer(reduction, x.dtype(), missing, [&](const GroupReducer& reducer) {
    reduce_to_groups(reducer, x, keys, add, out);
  });
}

void CpuBackend::reduce_segments(const Reduction& reduction, const Lines& x, const Array& offsets,
                                 Missing missing, const Lines& out) const {
  const std::span bounds(reinterpret_cast<const int64_t*>(offsets.data()), offsets.size());
  const auto add = [&](const GroupTables& tables, const Lines& part, Span positions) {
    tables.add_segments(part, bounds, bounds[0] + positions.first);
  };
  with_group_reducer(reduction, x.dtype(), missing, [&](const GroupReducer& reducer) {
    reduce_to_groups(reducer, x, offsets, add, out);
  });
}

}  // namespace lx::cpu
