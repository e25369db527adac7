// How a composite works on arrays of any size with small temporaries: one slab at a time.
//
//   for_each_slab(x, [&](const Slab& slab) { exp(negative(slab.of(x), {}), slab.of(result)); });
#pragma once

#include <cstdint>

#include "math/box.h"
#include "runtime/function_ref.h"

namespace lx::ops {

struct Slab : Box {
  /// How many elements the earlier slabs have: for row-major slabs, the flat position.
  int64_t first;

  /// With whole axes of these extents before and after its own.
  Slab extended(const Dims& before, const Dims& after = {}) const;
};

/// The most elements in a slab. It does not depend on the number of threads.
int64_t slab_elements(Device device);

/// Visits the slabs of a shape, each a run of the layout `axis_order`. The budget never refuses a
/// slab's temporaries, so a call does not run out of it once it has begun to write.
void for_each_slab(const Dims& shape, const Dims& axis_order, int64_t most_elements,
                   FunctionRef<void(const Slab&)> visit);

/// The same in row-major order.
void for_each_flat_slab(const Dims& shape, int64_t most_elements,
                        FunctionRef<void(const Slab&)> visit);

/// The same in the layout of an array, or chunk by chunk, with slabs that suit its device.
void for_each_slab(const Array& x, FunctionRef<void(const Slab&)> visit);

/// Those slabs, but of whole lines along `axes`. A line that is longer is a slab of its own.
void for_each_slab_of_lines(const Array& x, const Dims& axes, FunctionRef<void(const Slab&)> visit);

}  // namespace lx::ops
