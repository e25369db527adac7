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
  if (size <= most_elements) return visit({Box::whole(shape), 0});

  Dims slab_shape = shape;
  for (int64_t room = most_elements; const int64_t axis : axis_order.reversed()) {
    slab_shape[axis] = Partition(shape[axis], room).size();
    room = room / shape[axis];
  }
  expect_work(size);
  int64_t first = 0;
  for_each_box(shape, slab_shape, axis_order, [&](const Box& box) {
    {
      // However many passes a visit makes, it counts as one.
      const Preparation passes;
      visit({box, first});
    }
    checkpoint(box.shape.product());
    first += box.shape.product();
  });
}

void for_each_flat_slab(const Dims& shape, int64_t most_elements,
                        FunctionRef<void(const Slab&)> visit) {
  for_each_slab(shape, axis_order(shape.size(), Order::row_major), most_elements, visit);
}

void for_each_slab(const Array& x, FunctionRef<void(const Slab&)> visit) {
  const int64_t most = slab_elements(x.device());
  if (!reads_chunks(x) || x.size() == 0)
    return for_each_slab(x.shape(), x.axis_order(), most, visit);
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
