// What every way of multiplying shares: tasks, the carrying of sums, and the writing of results.
#pragma once

#include <cstdint>

#include "backend/grid.h"
#include "runtime/function_ref.h"
#include "runtime/settings.h"
#include "runtime/threads.h"

namespace lx::cpu {

/// How a product is cut. Nothing in it may depend on the number of threads.
struct MatmulPartition {
  Grid result;
  int64_t matrices;
  Partition rows;
  Partition columns;
  /// The inner axis, in what is multiplied at a time.
  Partition steps;
  DType terms;
  /// How many terms may be added in their own dtype before they are carried in 64 bits.
  int64_t run;
  /// What one position of one tile costs, as bytes of memory traffic.
  int64_t position_bytes;

  int64_t tiles() const { return matrices * rows.count() * columns.count(); }
  int64_t tile_size() const { return rows.size() * columns.size(); }
  Tile tile(int64_t index) const;
  /// With few tiles, the inner axis is shared out too.
  Partition pieces() const;
  Team team() const;
};

/// Adds the products at some positions of the inner axis to the packed sums of a tile.
using MultiplyAdd =
    FunctionRef<void(const Tile& tile, Span positions, const Block& sums, int64_t worker)>;

void multiply_by_tiles(const MatmulPartition& partition, const Team& team,
                       MultiplyAdd multiply_add);

}  // namespace lx::cpu
