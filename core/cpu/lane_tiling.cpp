#include "cpu/lane_tiling.h"

namespace lx::cpu {

LaneLayout::LaneLayout(const Lines& lead, int64_t stretches, int64_t item_bytes)
    : batch_axes_(slowest_first(lead.array, lead.batch_rank())), lines_(lead.count()) {
  constexpr int64_t few_side_by_side = 8;
  constexpr int64_t full_row_bytes = 128;
  const int64_t side_by_side = lead.array.shape().pick(batch_axes(lead).faster).product();
  is_split_ =
      side_by_side < few_side_by_side && stretches > std::min(lines_, full_row_bytes / item_bytes);
}

Grid LaneLayout::grid(const Lines& x) const {
  if (is_split_) return {x.array, batch_axes_, {}, x.line_axes()};
  return {x.array, {}, x.line_axes(), batch_axes_};
}

LaneTiling::LaneTiling(const LaneLayout& layout, int64_t length, int64_t rows, int64_t most_lanes)
    : layout_(layout),
      stretches_(length, rows),
      lanes_(layout.is_split() ? length / stretches_.size() : layout.lines(), most_lanes) {}

int64_t LaneTiling::count() const {
  if (!layout_.is_split()) return stretches_.count() * lanes_.count();
  return (lanes_.count() + stretches_.count() - lanes_.total()) * layout_.lines();
}

LaneTile LaneTiling::operator[](int64_t index) const {
  if (!layout_.is_split()) {
    const Span lines = lanes_[index % lanes_.count()];
    return {lines.first, stretches_[index / lanes_.count()], lines.count};
  }
  const int64_t group = index / layout_.lines();
  const Span own = group < lanes_.count() ? lanes_[group] : Span{lanes_.total(), 1};
  return {index % layout_.lines(), stretches_[own.first], own.count};
}

LaneReader::LaneReader(Arena& arena, const LaneLayout& layout, const Grid& grid, DType as,
                       int64_t capacity, Missing missing)
    : reader_(arena, grid, as, capacity, missing),
      as_(as),
      is_split_(layout.is_split()),
      transposed_(arena.take<std::byte>(is_split_ ? capacity * item_bytes(as) : 0)) {}

Block LaneReader::read(const LaneTile& tile, Span rows) {
  const auto [line, positions, lanes] = tile;
  const int64_t first = positions.first + rows.first;
  if (!is_split_) return reader_.read({0, {first, rows.count}, {line, lanes}});
  const int64_t item = item_bytes(as_);
  const Block run =
      reader_.read(Grid::line_tile(line, {first, (lanes - 1) * positions.count + rows.count}));
  upcoming_ = run.data + run.columns * item;
  move_kernel(as_)(run.data, {item, positions.count * item}, transposed_, {lanes * item, item},
                   rows.count, lanes);
  return {transposed_, rows.count, lanes, lanes};
}

LaneWriter::LaneWriter(Arena& arena, const LaneLayout& layout, const Grid& grid, DType as,
                       int64_t most_rows, int64_t most_lanes)
    : as_(as),
      is_split_(layout.is_split()),
      writer_(arena, grid, as, most_rows * (is_split_ ? 1 : most_lanes)),
      across_(arena.take<std::byte>(is_split_ ? most_rows * most_lanes * item_bytes(as) : 0)),
      // An odd number of cache lines, so that the rows do not evict each other.
      pitch_bytes_(round_up(most_rows * item_bytes(as), cache_line_bytes) | cache_line_bytes),
      along_(arena.take<std::byte>(is_split_ ? most_lanes * pitch_bytes_ : 0)) {}

void LaneWriter::produce(const LaneTile& tile, FunctionRef<void(const Block&)> fill) {
  const auto [line, positions, lanes] = tile;
  if (!is_split_) return writer_.produce({0, positions, {line, lanes}}, fill);
  const int64_t rows = positions.count;
  const int64_t item = item_bytes(as_);
  fill({across_, rows, lanes, lanes});
  move_kernel(as_)(across_, {item, lanes * item}, along_, {pitch_bytes_, item}, lanes, rows);
  for (int64_t lane = 0; lane < lanes; ++lane) {
    const Tile stretch = Grid::line_tile(line, {positions.first + lane * rows, rows});
    writer_.write(stretch, Block::packed(along_ + lane * pitch_bytes_, stretch));
  }
}

}  // namespace lx::cpu
