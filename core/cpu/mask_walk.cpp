#include "cpu/mask_walk.h"

#include <cstring>
#include <numeric>

#include "cpu/fold.h"
#include "cpu/kernels/unaligned.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

constexpr int64_t most_chunks_of_bits = 16;

/// Each tile has whole bytes to itself.
int64_t packed_bytes(int64_t size, int64_t tile_length) {
  return ceil_div(size, tile_length) * ceil_div(tile_length, 8);
}

/// Eight truths at a time: a multiplication gathers the top bit of each byte, once that is set for
/// all but zero.
void pack_truths(const std::byte* truths, int64_t count, uint8_t* bits) {
  const auto packed = [](uint64_t word) {
    constexpr uint64_t low_bits = 0x7f7f7f7f7f7f7f7f;
    const uint64_t tops = (((word & low_bits) + low_bits) | word) & ~low_bits;
    return static_cast<uint8_t>(tops * 0x0002040810204081 >> 56);
  };
  for (int64_t i = 0; i < count / 8; ++i)
    bits[i] = packed(load_unaligned<uint64_t>(truths + 8 * i));
  if (count % 8 == 0) return;
  uint64_t rest = 0;
  std::memcpy(&rest, truths + count / 8 * 8, count % 8);
  bits[count / 8] = packed(rest);
}

/// It writes whole words, in which a truth is any byte but zero.
void unpack_truths(const uint8_t* bits, int64_t count, std::byte* truths) {
  for (int64_t i = 0; i < ceil_div(count, 8); ++i)
    store_unaligned<uint64_t>(truths + 8 * i, bits[i] * 0x0101010101010101U & 0x8040201008040201U);
}

}  // namespace

MaskWalk::MaskWalk(const Array& mask, int64_t tile_length)
    : grid_(Grid::of_lines({mask, mask.rank()})),
      tile_length_(std::max<int64_t>(tile_length, 1)),
      pieces_(Partition::at_most(
          plenty_of_tasks, mask.size(),
          round_up(std::max(16 * tile_length_, ReadAhead::band_length(grid_)), tile_length_))),
      starts_(pieces_.count() + 1),
      is_packed_(!grid_.has_address() &&
                 packed_bytes(mask.size(), tile_length_) <=
                     std::min(most_chunks_of_bits * settings().chunk_bytes, spare_bytes() / 16)),
      bits_(is_packed_ ? packed_bytes(mask.size(), tile_length_) : 0) {
  const Team team = Team::for_work(mask.size(), mask.item_bytes());
  const Scratch readers(team.size(), [&](Arena& arena) { return reader(arena).tiles; });
  const Preparation preparation;
  starts_[0] = 0;
  team.run(pieces_.count(), [&](int64_t piece, int64_t w) {
    int64_t count = 0;
    for (const Span positions : Partition(pieces_[piece], tile_length_)) {
      const Block truths = readers[w].read(Grid::line_tile(0, positions));
      count += count_true(truths);
      if (is_packed_) pack_truths(truths.data, positions.count, bits_of(positions));
      checkpoint(positions.count);
    }
    starts_[piece + 1] = count;
  });
  std::partial_sum(starts_.data(), &starts_[pieces_.count() + 1], starts_.data());
}

MaskWalk::MaskReader MaskWalk::reader(Arena& arena) const {
  return {{arena, grid_, DType::boolean, tile_length_},
          arena.take<std::byte>(is_packed_ ? round_up(tile_length_, 8) : 0)};
}

Block MaskWalk::reread(MaskReader& reader, Span positions) const {
  const Tile tile = Grid::line_tile(0, positions);
  if (!is_packed_) return reader.tiles.read(tile);
  unpack_truths(bits_of(positions), positions.count, reader.unpacked);
  return Block::packed(reader.unpacked, tile);
}

uint8_t* MaskWalk::bits_of(Span positions) const {
  return &bits_[packed_bytes(positions.first, tile_length_)];
}

int64_t MaskWalk::count_true(const Block& mask) {
  int64_t count = 0;
  sum_reducer(DType::boolean).along(ReduceParams{}, mask, 0, &count);
  return count;
}

}  // namespace lx::cpu
