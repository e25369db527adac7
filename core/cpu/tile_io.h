// How kernels meet operands. A tile that is already what a kernel wants is used where it lies; any
// other passes through a buffer in the cache, so no operand is ever copied or widened whole. The
// tiles of a deferred operand are computed into that buffer, or copied there from its chunks.
//
//   Reader reader(arena, source, DType::float32, tiling.tile_size());
//   Writer writer(arena, target, DType::float32, tiling.tile_size());
//   const Block elements = reader.read(tile);
//   writer.produce(tile, [&](const Block& results) { kernel(elements, results); });
#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/backend.h"
#include "backend/grid.h"
#include "cpu/kernels/convert.h"
#include "cpu/kernels/move.h"
#include "cpu/read_ahead.h"
#include "runtime/scratch.h"

namespace lx::cpu {

/// The elements of x in row-major order, if they lie so, as `as`, and make at most one tile. Work
/// on such operands needs no plan, which would take longer than the work. Otherwise null.
std::byte* single_tile(const Array& x, DType as);

/// These copy between one of a grid's tiles and a block of its dtype.
void fetch(const Grid& grid, const Tile& tile, const Block& block);
void store(const Block& block, const Grid& grid, const Tile& tile);

class Evaluator;
class Writer;

/// Reads tiles of up to `capacity` elements as dtype `as`. One belongs to each worker.
class Reader {
 public:
  /// Missing elements are read as `stand_in`. `in_rows` is for ReadAhead.
  Reader(Arena& arena, const Grid& grid, DType as, int64_t capacity, Missing missing = std::nullopt,
         double stand_in = 0, bool in_rows = false);

  /// Valid until the next read.
  Block read(const Tile& tile);
  /// The same, with no gaps between the rows.
  Block read_packed(const Tile& tile);
  /// `count` copies of the first element of a tile, as the grid's dtype.
  const std::byte* repeated(const Tile& tile, int64_t count);

  /// Writes what `read` would give, without a buffer between where none is needed.
  void pass_on(const Tile& tile, Writer& writer);

  /// The two halves of a read, for tiles that are read twice but should be computed once. A tile
  /// that cannot be used where it lies goes to `buffer`, if given, packed and of the grid's dtype.
  Block elements_of(const Tile& tile, std::byte* buffer);
  Block converted(const Block& elements);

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
  Evaluator* evaluator_;  // null unless the operand is deferred
  bool constant_;
  int64_t constants_ready_ = 0;
};

/// Writes tiles of up to `capacity` elements from dtype `as`. One belongs to each worker.
class Writer {
 public:
  Writer(Arena& arena, const Grid& grid, DType as, int64_t capacity);

  /// The place of a tile, if its values may simply be put there.
  std::optional<Block> in_place(const Tile& tile) const {
    return convert_ || stream_ ? std::nullopt : grid_->in_place(tile);
  }

  /// Calls `fill(Block)` for the values of a tile.
  template <class Fill>
  void produce(const Tile& tile, const Fill& fill) {
    const auto place = in_place(tile);
    const Block block = place.value_or(Block::packed(staged_, tile));
    fill(block);
    if (!place) write(tile, block);
  }

  /// The same for a tile of one row, by calls of `fill(Span of its columns, std::byte* values)`.
  /// A result that goes to memory is asked for in short pieces.
  template <class Fill>
  void produce_row(const Tile& tile, const Fill& fill) {
    const auto place = stream_ ? grid_->in_place(tile) : std::nullopt;
    if (!place) return produce(tile, [&](const Block& row) { fill({0, tile.size()}, row.data); });
    stream_pieces(place->data, tile.size(), short_piece_bytes / item_bytes(as_), [&](Span piece) {
      fill(piece, staged_);
      return staged_;
    });
  }

  void write(const Tile& tile, Block values);

 private:
  /// A core overlaps its reads, arithmetic and writes only if they alternate this often.
  static constexpr int64_t short_piece_bytes = 512;

  /// Sends each piece on its way as soon as `values_of(Span)` gives it. All pass through the start
  /// of the buffers, which so stays in the L1 cache.
  template <class ValuesOf>
  void stream_pieces(std::byte* target, int64_t count, int64_t most, const ValuesOf& values_of) {
    const int64_t item = item_bytes(grid_->dtype());
    // Only whole cache lines can go round the cache, so the first piece ends with one.
    const int64_t lead = (-reinterpret_cast<intptr_t>(target) & (cache_line_bytes - 1)) / item;
    for (int64_t first = 0, end = lead > 0 ? lead : most; first < count; first = end, end += most) {
      const int64_t length = std::min(end, count) - first;
      const std::byte* values = values_of(Span{first, length});
      if (convert_) convert_(values, converted_, length);
      stream_(convert_ ? converted_ : values, target + first * item, length * item);
    }
  }

  const Grid* grid_;
  DType as_;
  ConvertKernel convert_;
  StreamKernel stream_;  // null for a result that should stay in the cache
  std::byte* staged_;
  std::byte* converted_;
};

}  // namespace lx::cpu
