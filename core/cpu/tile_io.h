// How kernels meet operands. A tile that is already what a kernel wants is used where it lies; any
// other passes through a buffer in the cache, so no operand is ever copied or widened whole.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/kernels/convert.h"
#include "cpu/read_ahead.h"
#include "exec/backend.h"
#include "exec/grid.h"
#include "exec/scratch.h"

namespace lx::cpu {

/// The elements of x in row-major order, if they lie so, as `as`, and make at most one tile. Work
/// on such operands needs no plan, which would take longer than the work. Otherwise null.
std::byte* single_tile(const Array& x, DType as);

/// These copy between one of a grid's tiles and a block of its dtype.
void fetch(const Grid& grid, const Tile& tile, const Block& block);
void store(const Block& block, const Grid& grid, const Tile& tile);

/// Reads tiles of up to `capacity` elements as dtype `as`. One belongs to each worker.
class Reader {
 public:
  /// Missing elements are read as `stand_in`.
  Reader(Carver& carver, const Grid& grid, DType as, int64_t capacity,
         Missing missing = std::nullopt, double stand_in = 0);

  /// Valid until the next read.
  Block read(const Tile& tile);

  /// For a tile of one row or one column.
  template <class T>
  const T* read_run(const Tile& tile) {
    return read(tile).row<const T>(0);
  }

 private:
  const Grid* grid_;
  DType as_;
  ConvertKernel convert_;
  BlankKernel blank_;
  Match missing_;
  uint64_t stand_in_;
  std::byte* packed_;
  std::byte* converted_;
  ReadAhead ahead_;
  bool constant_;
  int64_t constants_ready_ = 0;
};

/// Writes tiles of up to `capacity` elements from dtype `as`. One belongs to each worker.
class Writer {
 public:
  Writer(Carver& carver, const Grid& grid, DType as, int64_t capacity);

  /// Calls `fill(Block)` for the values of a tile.
  template <class Fill>
  void produce(const Tile& tile, const Fill& fill) {
    const auto place = convert_ || streams_ ? std::nullopt : grid_->in_place(tile);
    const Block block = place.value_or(Block::packed(staged_, tile));
    fill(block);
    if (!place) write(tile, block);
  }

  void write(const Tile& tile, Block values);

 private:
  const Grid* grid_;
  DType as_;
  ConvertKernel convert_;
  bool streams_;
  std::byte* staged_;
  std::byte* converted_;
};

}  // namespace lx::cpu
