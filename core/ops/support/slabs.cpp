#include "ops/support/slabs.h"

#include "ops/support/axes.h"
#include "runtime/budget_exemption.h"
#include "runtime/partition.h"
#include "runtime/progress.h"
#include "runtime/settings.h"
#include "source/chunk_walk.h"
#include "source/deferred.h"

namespace lx::ops {

Slab Slab::extended(const Dims& before, const Dims& after) const {
  return {whole(before) + *this + whole(after), first};
}

int64_t slab_elements(Device device) {
  // Enough for a GPU to outlast the launch of its kernels.
  return settings().chunk_bytes * (device.kind == DeviceKind::cpu ? 1 : 8);
}

void for_each_slab(const Dims& shape, const Dims& axis_order, int64_t most_elements,
                   FunctionRef<void(const Slab&)> visit) {
  const int64_t size = shape.product();
  if (size == 0) return;
  const BudgetExemption temporaries(2 * bytes_of<double> * slab_elements(Device{}));
  Slab slab{Box::whole(shape), 0};
  if (size <= most_elements) return visit(slab);

  const Dims fastest_first = axis_order.reversed();
  Partition partition[max_rank];
  for (int64_t room = most_elements; const int64_t axis : fastest_first) {
    partition[axis] = Partition(shape[axis], room);
    room = room / shape[axis];
  }
  for (int64_t index = 0; slab.first < size; ++index) {
    for (int64_t rest = index; const int64_t axis : fastest_first) {
      const Span positions = partition[axis][rest % partition[axis].count()];
      slab.start[axis] = positions.first;
      slab.shape[axis] = positions.count;
      rest /= partition[axis].count();
    }
    const int64_t elements = slab.shape.product();
    if (index == 0) expect_work(size);
    {
      // However many passes a visit makes, it counts as one.
      const Preparation passes;
      visit(slab);
    }
    checkpoint(elements);
    slab.first += elements;
  }
}

void for_each_flat_slab(const Dims& shape, int64_t most_elements,
                        FunctionRef<void(const Slab&)> visit) {
  for_each_slab(shape, axis_order(shape.size(), Order::row_major), most_elements, visit);
}

void for_each_slab(const Array& x, FunctionRef<void(const Slab&)> visit) {
  const int64_t most = slab_elements(x.device());
  if (!reads_chunks(x) || x.size() == 0) return for_each_slab(x.shape(), x.axis_order(), most, visit);
  int64_t earlier = 0;
  ChunkWalk({&x}).run([&](const Box& box) {
    for_each_slab(box.shape, x.axis_order(), most, [&](Slab slab) {
      for (int64_t axis = 0; axis < x.rank(); ++axis) slab.start[axis] += box.start[axis];
      slab.first += earlier;
      visit(slab);
    });
    earlier += box.shape.product();
  });
}

void for_each_slab_of_lines(const Array& x, const Dims& axes,
                            FunctionRef<void(const Slab&)> visit) {
  if (x.size() == 0) return;
  const int64_t most_lines = slab_elements(x.device()) / x.shape().pick(axes).product();
  for_each_slab(collapsed_shape(axes, x.shape()), x.axis_order(), most_lines, [&](Slab slab) {
    for (const int64_t axis : axes) slab.shape[axis] = x.shape()[axis];
    visit(slab);
  });
}

}  // namespace lx::ops
