#include "cpu/tile_io.h"

#include <cstring>

#include "cpu/chunk_fetch.h"
#include "cpu/evaluator.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

/// A result of more chunks than this would have left the cache before anything read it.
constexpr int64_t cached_chunks = 16;

ConvertKernel conversion(DType from, DType to) {
  return from == to ? nullptr : convert_kernel(from, to);
}

/// Calls `copy(from, to, count)` on each row, or once if both blocks are packed.
template <class Copy>
void row_by_row(const Block& from, DType from_dtype, const Block& to, DType to_dtype,
                const Copy& copy) {
  if (from.is_packed() && to.is_packed()) return copy(from.data, to.data, from.rows * from.columns);
  for (int64_t r = 0; r < from.rows; ++r)
    copy(from.row(r, from_dtype), to.row(r, to_dtype), from.columns);
}

}  // namespace

std::byte* single_tile(const Array& x, DType as) {
  if (x.is_deferred()) return nullptr;
  const bool aligned = (reinterpret_cast<intptr_t>(x.data()) & (x.item_bytes() - 1)) == 0;
  const bool fits = x.dtype() == as && x.bytes() <= settings().tile_bytes;
  return fits && aligned && x.is_contiguous(Order::row_major) ? x.data() : nullptr;
}

void fetch(const Grid& grid, const Tile& tile, const Block& block) {
  const MoveKernel move = move_kernel(grid.dtype());
  grid.for_each_patch(tile, block, [&](const Patch& patch) {
    if (const StoredOperand* stored = grid.stored()) return fetch_from_chunks(*stored, patch);
    move(grid.data() + patch.offset, patch.steps, patch.in_block, patch.block_steps, patch.rows,
         patch.columns);
  });
}

void store(const Block& block, const Grid& grid, const Tile& tile) {
  const MoveKernel move = move_kernel(grid.dtype());
  grid.for_each_patch(tile, block, [&](const Patch& patch) {
    move(patch.in_block, patch.block_steps, grid.data() + patch.offset, patch.steps, patch.rows,
         patch.columns);
  });
}

Reader::Reader(Arena& arena, const Grid& grid, DType as, int64_t capacity, Missing missing,
               double stand_in, bool in_rows)
    : grid_(&grid),
      as_(as),
      convert_(conversion(grid.dtype(), as)),
      blank_(missing ? blank_kernel(grid.dtype(), as) : nullptr),
      missing_(Match::equal_to(missing, grid.dtype())),
      stand_in_(missing ? convert_bits(to_bits(stand_in), DType::float64, as) : 0),
      packed_(arena.take<std::byte>(capacity * item_bytes(grid.dtype()))),
      converted_(arena.take<std::byte>(convert_ ? capacity * item_bytes(as) : 0)),
      ahead_(arena, grid, in_rows),
      evaluator_(grid.computation() ? arena.make(Evaluator(arena, grid, capacity)) : nullptr),
      constant_(grid.is_constant()) {}

Block Reader::read(const Tile& tile) {
  if (tile.size() <= constants_ready_) return Block::packed(convert_ ? converted_ : packed_, tile);
  if (constant_) constants_ready_ = tile.size();
  return converted(elements_of(tile, packed_));
}

Block Reader::read_packed(const Tile& tile) {
  const Block block = read(tile);
  if (block.is_packed()) return block;
  const Block packed = Block::packed(packed_, tile);
  fetch(*grid_, tile, packed);
  return packed;
}

const std::byte* Reader::repeated(const Tile& tile, int64_t count) {
  const int64_t item = item_bytes(grid_->dtype());
  std::byte element[sizeof(uint64_t)];
  const Tile corner{tile.matrix, {tile.rows.first, 1}, {tile.columns.first, 1}};
  std::memcpy(element, elements_of(corner, packed_).data, item);
  move_kernel(grid_->dtype())(element, {0, 0}, packed_, {0, item}, 1, count);
  return packed_;
}

void Reader::pass_on(const Tile& tile, Writer& writer) {
  const auto place = convert_ || blank_ ? std::nullopt : writer.in_place(tile);
  if (!place || !place->is_packed()) return writer.write(tile, read(tile));
  const Block elements = elements_of(tile, place->data);
  if (elements.data != place->data) writer.write(tile, elements);
}

Block Reader::elements_of(const Tile& tile, std::byte* buffer) {
  if (!buffer) buffer = packed_;
  if (evaluator_) {
    evaluator_->compute(tile, buffer);
    return Block::packed(buffer, tile);
  }
  if (!constant_) {
    if (const auto place = grid_->stored() ? in_held_chunk(*grid_, tile) : grid_->in_place(tile))
      return *place;
  }
  if (std::byte* served = ahead_.serve(*grid_, tile, buffer)) return Block::packed(served, tile);
  fetch(*grid_, tile, Block::packed(buffer, tile));
  return Block::packed(buffer, tile);
}

Block Reader::converted(const Block& block) {
  if (!convert_ && !blank_) return block;
  const DType dtype = grid_->dtype();
  const Block changed{convert_ ? converted_ : packed_, block.rows, block.columns, block.columns};
  row_by_row(block, dtype, changed, as_, [&](const void* from, void* to, int64_t count) {
    if (convert_) convert_(from, to, count);
    if (blank_) blank_(missing_, stand_in_, from, convert_ ? to : from, to, count);
  });
  return changed;
}

Writer::Writer(Arena& arena, const Grid& grid, DType as, int64_t capacity)
    : grid_(&grid),
      as_(as),
      convert_(conversion(as, grid.dtype())),
      stream_(grid.bytes() / cached_chunks > settings().chunk_bytes ? stream_kernel() : nullptr),
      staged_(arena.take<std::byte>(capacity * item_bytes(as))),
      converted_(arena.take<std::byte>(convert_ ? capacity * item_bytes(grid.dtype()) : 0)) {}

void Writer::write(const Tile& tile, Block values) {
  const DType dtype = grid_->dtype();
  const auto place = grid_->in_place(tile);
  if (place && stream_) {
    const int64_t item = item_bytes(as_);
    return row_by_row(values, as_, *place, dtype,
                      [&](const std::byte* from, std::byte* to, int64_t count) {
                        if (!convert_) return stream_(from, to, count * item);
                        stream_pieces(to, count, short_piece_bytes / item_bytes(dtype),
                                      [&](Span piece) { return from + piece.first * item; });
                      });
  }
  if (convert_) {
    if (place) return row_by_row(values, as_, *place, dtype, convert_);
    const Block converted = Block::packed(converted_, tile);
    row_by_row(values, as_, converted, dtype, convert_);
    values = converted;
  }
  store(values, *grid_, tile);
}

}  // namespace lx::cpu
