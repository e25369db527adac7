// Computes the tiles of a deferred operand. Each leaf is read once, a piece of the tile at a time,
// and the program's steps run as ordinary map loops over strips so short that every temporary stays
// in the L1 cache, and that arithmetic overlaps with the fetching of the strips to come.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "cpu/map_kernel.h"
#include "cpu/tile_io.h"

namespace lx::cpu {

/// One belongs to each worker: the program is shared, and its registers are here.
class Evaluator {
 public:
  /// For a grid that has a computation, and its tiles of up to `capacity` elements.
  Evaluator(Arena& arena, const Grid& grid, int64_t capacity);

  /// Packs a tile into `to`.
  void compute(const Tile& tile, std::byte* to);
  /// For a computation that is not flat.
  void compute(const Tile& tile, Writer& writer);

 private:
  /// Where a leaf has the piece in hand.
  struct Stream {
    const std::byte* data = nullptr;
    int64_t row_bytes = 0;
    /// 0 if the piece is one value throughout, and `data` a strip of it.
    int64_t element_bytes = 0;
    /// How far on in memory the strips lie that are soon to come, or 0 for a leaf in the cache.
    int64_t lookahead = 0;

    const std::byte* at(int64_t row, int64_t column) const {
      return data + row * row_bytes + column * element_bytes;
    }
  };

  struct Leaf {
    Reader reader;
    const Grid* grid;
    bool is_large;
  };

  struct Instruction {
    std::array<const void*, most_map_inputs> inputs;
    std::byte* result;
    ConvertKernel convert;  // or else null
    MapKernel apply;
  };

  /// An input of an instruction that is a leaf, and so moves with the strips.
  struct Feed {
    const void** input;
    const Stream* stream;
  };

  void plan_instructions(Arena& arena, const Program& program, int64_t register_bytes);
  void connect_leaves(Arena& arena, const Program& program);
  template <class Visitor>
  void for_each_piece(const Tile& tile, const Visitor& visit);
  void compute_pieces(const Tile& tile, std::byte* to);
  void compute_flat(const Patch& patch);
  /// Reads the leaves. True if each has the piece as one run.
  bool load(const Tile& piece);
  void run_rows(const Tile& piece, const Block& to);
  void run(int64_t row, Span columns, std::byte* to);

  const Grid* grid_;
  int64_t item_bytes_;
  int64_t strip_ = 0;
  int64_t piece_ = 0;
  /// Whether some leaf runs down the columns, and so needs pieces of many rows.
  bool is_crossed_ = false;
  std::span<Leaf> leaves_;
  std::span<Stream> streams_;
  std::span<Instruction> instructions_;
  std::span<Feed> feeds_;
  /// A piece of the whole result, if the computation is flat.
  std::byte* covering_ = nullptr;
};

}  // namespace lx::cpu
