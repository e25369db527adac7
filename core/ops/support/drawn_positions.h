#pragma once

#include <optional>

#include "math/generator.h"
#include "ops/support/slabs.h"

namespace lx::ops {

/// The positions that a shuffle or a choice picks, from arguments that have been checked.
struct DrawnPositions {
  int64_t population;
  Dims shape;
  bool replace;
  std::optional<Array> weights;
  Device device;
  RandomStream stream;

  /// How many positions of the stream it uses.
  int64_t draws() const { return replace ? shape.product() : population; }

  /// Visits the row-major slabs of `shape`, which has elements, each with its positions.
  using Visitor = FunctionRef<void(const Slab&, const Array&)>;
  void for_each_part(Visitor visit) const;
};

/// The stream of this thread's latest shuffle or choice. Without a seed, nothing else could tell
/// its gradient which positions it picked.
RandomStream latest_sample_stream();

}  // namespace lx::ops
