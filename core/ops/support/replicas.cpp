#include "ops/support/replicas.h"

#include "ops/support/axes.h"
#include "ops/support/inspection.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

/// The axis as two: one that counts the copies, and one of `length`.
Array unfolded(const Array& x, int64_t axis, int64_t length, Repeated repeated) {
  const Dims pair{x.shape()[axis] / length, length};
  const Dims shape = Axis(x, axis).shape_with(repeated == Repeated::whole ? pair : pair.reversed());
  return reshape(x, shape, Order::row_major, false);
}

int64_t positions_in_a_slab(Device device) {
  return ceil_div(slab_elements(device), bytes_of<int64_t>);
}

/// The sources of the positions from `first` on: as many as `buffer` holds, or the rest of a longer
/// run. `ends` tells where the runs end, from that of `source` on.
Array sources_from(int64_t first, int64_t source, const Array& ends, const Array& buffer) {
  const Preparation preparation;
  const Array head = sliced(buffer, 0, 0, 1);
  if (const int64_t run = integer_at(ends, {0}) - first; run >= buffer.size()) {
    fill(head, Scalar(source));
    return broadcast_to(head, {run});
  }
  // A running sum of marks at the ends spares each position a search.
  const Array is_inside = less(ends, Scalar(first + buffer.size()), {});
  const Array inside = sliced(ends, 0, 0, nonzeros_in(is_inside));
  backend(buffer).clear(buffer);
  fill(head, Scalar(source));
  scatter_add(buffer, subtract(inside, Scalar(first), inside), Scalar(true), 0, false);
  return cumsum(buffer, 0, {}, false, {}, false, buffer);
}

}  // namespace

void replicate(const Array& x, Repeated repeated, const Array& target) {
  if (target.size() == 0) return;
  const Dims& shape = target.shape();
  int64_t axis = 0;
  while (axis < x.rank() && (x.shape()[axis] == 1 || x.shape()[axis] == shape[axis])) ++axis;
  if (axis == x.rank()) return backend(target).copy(broadcast(x, shape, "x"), target);
  if (x.rank() < max_rank) {
    const int64_t length = x.shape()[axis];
    return replicate(unfolded(x, axis, length, repeated), repeated,
                     unfolded(target, axis, length, repeated));
  }
  // A loop over the shortest axis makes room. It has 3 elements at most, and x as many or 1.
  const int64_t shortest = std::ranges::min_element(shape) - shape.begin();
  for (int64_t i = 0; i < shape[shortest]; ++i)
    replicate(picked(x, shortest, i % x.shape()[shortest]), repeated, picked(target, shortest, i));
}

int64_t for_each_slab_of_runs(const Array& counts, int64_t room,
                              FunctionRef<void(const Runs&)> visit) {
  const Device device = counts.device();
  const Partition slabs(counts.size(), positions_in_a_slab(device));
  const Array all_ends = allocate({slabs.size()}, DType::int64, device);
  int64_t done = 0;
  for (const Span slab : slabs) {
    const Array ends = sliced(all_ends, 0, 0, slab.count);
    const int64_t total = [&] {
      const Preparation preparation;
      cumsum(sliced(counts, 0, slab.first, slab.end()), 0, {}, false, {}, false, ends);
      return integer_at(ends, {-1});
    }();
    // Foreign memory could have been written to since the counts were checked.
    if (total < 0 || total > room - done)
      fail(Status::invalid_argument, "repeats has changed since it was added up");
    if (total > 0) visit({slab.first, {done, total}, ends});
    done += total;
  }
  return done;
}

int64_t for_each_repeated(const Array& counts, int64_t room,
                          FunctionRef<void(Span, const Array&)> visit) {
  const Array buffer =
      allocate({positions_in_a_slab(counts.device())}, DType::int64, counts.device());
  return for_each_slab_of_runs(counts, room, [&](const Runs& runs) {
    const int64_t total = runs.positions.count;
    for (int64_t first = 0, source = runs.first; first < total;) {
      const Array sources =
          sources_from(first, source, sliced(runs.ends, 0, source - runs.first, runs.ends.size()),
                       sliced(buffer, 0, 0, std::min(buffer.size(), total - first)));
      visit({runs.positions.first + first, sources.size()}, sources);
      first += sources.size();
      source = integer_at(sources, {-1});
    }
  });
}

Continuation continuation(PadMode mode, int64_t length) {
  if (mode == PadMode::edge || length == 1) return {{0, 0}, {length - 1, 1}};
  if (mode == PadMode::reflect) return {{1, length - 2}, {0, length}};
  return {{0, mode == PadMode::symmetric ? length : 0}, {0, length}};
}

Dims one_per_axis(const Dims& counts, const char* name, int64_t axes) {
  if (counts.size() == 1) return Dims::filled(axes, counts[0]);
  if (counts.size() != axes) {
    fail(Status::invalid_argument, name, " is ", counts,
         ", but must be one count, or one for each of ", axes, axes == 1 ? " axis" : " axes");
  }
  return counts;
}

}  // namespace lx::ops
