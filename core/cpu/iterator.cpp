#include "cpu/iterator.h"

#include <bit>

#include "runtime/memory.h"
#include "runtime/settings.h"
#include "runtime/threads.h"

namespace lx::cpu {
namespace {

/// Fewer elements than this in a row leave a vector loop nothing to do.
constexpr int64_t short_row = 16;
/// Shorter runs are quicker to pack into one than to work on one by one.
constexpr int64_t short_run_bytes = 256;
/// Last axes with no more elements than this make a record, which is too small to be a tile.
constexpr int64_t most_fields = 128;
/// Memory idles between tiles, so they are longer where no buffer has to fit the L1 cache.
constexpr int64_t long_run_tiles = 4;

int64_t square_side(int64_t elements) {
  return int64_t{1} << (std::bit_width(static_cast<uint64_t>(elements)) / 2);
}

/// Whether a map is one large run upwards: each input is one value, or is laid out as `out` is.
/// Unless a dtype has to be converted, it then needs no buffers.
bool is_one_long_run(const Array& out, std::span<const Array* const> inputs, int64_t item_bytes) {
  const auto follows_out = [&](const Array* x) {
    const bool is_alike = x->item_bytes() == item_bytes && x->strides() == out.strides();
    return !x->is_deferred() && (is_alike || x->reach() == x->item_bytes());
  };
  return out.size() > settings().chunk_bytes / item_bytes && out.reach() == out.bytes() &&
         out.reach_below() == 0 && std::ranges::all_of(inputs, follows_out);
}

}  // namespace

int64_t tile_elements(int64_t item_bytes) { return settings().tile_bytes / item_bytes; }

bool is_paged(const Array& x) {
  if (!x.is_deferred()) return x.storage().file && x.reach() > spare_bytes() / 2;
  const Program program(x);
  return std::ranges::any_of(
      program.leaves(), [](const Array& leaf) { return !leaf.is_deferred() && is_paged(leaf); });
}

Tiling::Tiling(const Dims& shape, const Dims& stack_axes, const Dims& row_axes,
               const Dims& column_axes, int64_t item_bytes, Cut cut)
    : stack_axes_(stack_axes),
      row_axes_(row_axes),
      column_axes_(column_axes),
      matrices_(shape.pick(stack_axes).product()) {
  const int64_t rows = shape.pick(row_axes).product();
  const int64_t columns = shape.pick(column_axes).product();
  const int64_t tile = tile_elements(item_bytes);
  if (cut != Cut::squares) {
    const int64_t long_run = std::min(long_run_tiles * tile, max_tile_bytes / item_bytes);
    columns_ = Partition(columns, cut == Cut::bands ? tile : long_run);
    // A single row goes to memory while it is computed, which is worth a smaller tile.
    rows_ = Partition(rows, 2 * columns < tile ? tile / columns_.size() : 1);
    return;
  }
  const int64_t area = tile * (std::min(rows, columns) < short_row ? 1 : panel_tiles);
  const int64_t side = square_side(area);
  columns_ = Partition(columns, std::max(side, area / std::max<int64_t>(rows, 1)));
  rows_ = Partition(rows, area / columns_.size());
}

Tiling Tiling::for_map(const Array& out, std::span<const Array* const> inputs, int64_t item_bytes) {
  const Dims axes = slowest_first(out, out.rank());
  if (is_one_long_run(out, inputs, item_bytes))
    return {out.shape(), {}, {}, axes, item_bytes, Cut::long_runs};
  const auto size_from = [&](int64_t place) {
    return out.shape().pick(axes.from(place)).product();
  };
  const auto bands_from = [&](int64_t place) {
    return Tiling(out.shape(), {}, axes.first(place), axes.from(place), item_bytes, Cut::bands);
  };
  // However the elements of a record lie, each of its fields is evenly spaced down the rows.
  int64_t record = 0;
  while (size_from(record) > most_fields) ++record;

  for (const Array* input : inputs) {
    if (axes.size() < 2) break;
    const int64_t fastest = fastest_axis(*input, axes.back());
    if (fastest == axes.back()) continue;
    const int64_t place = std::ranges::find(axes, fastest) - axes.begin();
    if (place >= record) return bands_from(record);
    return {out.shape(), axes.first(place), {fastest}, axes.from(place + 1), item_bytes};
  }

  const auto levels_from = [&](int64_t place) {
    int64_t levels = Layout(out, axes.from(place)).extents().size();
    for (const Array* input : inputs)
      levels = std::max(levels, Layout(*input, axes.from(place)).extents().size());
    return levels;
  };
  int64_t run = 0;
  while (levels_from(run) > 1) ++run;
  if (size_from(run) * item_bytes >= short_run_bytes) return bands_from(run);
  // Short runs that are evenly spaced are packed many at a time.
  return bands_from(run > 0 && levels_from(std::max<int64_t>(record - 1, 0)) > 2 ? record : 0);
}

Tiling Tiling::by_position(const Array& out, int64_t item_bytes) {
  const int64_t last = out.rank() - 1;
  const int64_t split = last > 0 && fastest_axis(out, last) != last ? last : 0;
  Tiling tiling(out.shape(), {}, Dims::counting(0, split), Dims::counting(split, out.rank()),
                item_bytes);
  tiling.columns_first_ = split > 0;
  return tiling;
}

Tile Tiling::operator[](int64_t index) const {
  if (columns_first_) return {0, rows_[index % rows_.count()], columns_[index / rows_.count()]};
  const int64_t band = index / columns_.count();
  return {band / rows_.count(), rows_[band % rows_.count()], columns_[index % columns_.count()]};
}

LineTiling LineTiling::of(const Lines& lead, int64_t item_bytes) {
  return {lead, lead.length(), item_bytes, true};
}

LineTiling LineTiling::across(const Lines& lead, int64_t length, int64_t item_bytes) {
  return {lead, length, item_bytes, false};
}

LineTiling::LineTiling(const Lines& lead, int64_t length, int64_t item_bytes, bool may_go_along) {
  const Array& x = lead.array;
  const auto [slower, faster] = batch_axes(lead);
  const int64_t inner = x.shape().pick(faster).product();
  // Without the choice of going along, each matrix would be a tile, which has a fixed cost.
  const int64_t tiny = may_go_along || inner >= short_row ? 2 * short_row : 16 * short_row;
  const bool tiny_matrices = !slower.empty() && saturating_product(length, inner) < tiny;
  if (may_go_along && !tiny_matrices && inner < short_row) direction_ = Direction::along;
  // Many lines then share a tile, so that its fixed cost is spread.
  whole_lines_ = tiny_matrices || (direction_ == Direction::along && inner == 1);
  stack_axes_ = whole_lines_ ? Dims() : slower;
  lane_axes_ = whole_lines_ ? slower + faster : faster;
  matrices_ = x.shape().pick(stack_axes_).product();
  const int64_t lanes = x.shape().pick(lane_axes_).product();
  const int64_t tile = tile_elements(item_bytes);
  int64_t most_lanes = std::min(tile, tile_elements(4));  // each lane has a running result
  // With lines this short, those results and the elements would not fit the L1 cache together.
  if (tiny_matrices && may_go_along) most_lanes = std::min(most_lanes, 1024 / item_bytes);
  lanes_ = Partition(
      lanes, whole_lines_ ? std::min(most_lanes, tile / std::max<int64_t>(length, 1)) : most_lanes);
  const int64_t area = whole_lines_ || lanes_.size() < short_row ? tile : tile * panel_tiles;
  tile_length_ = Partition(length, area / lanes_.size()).size();
}

Partition LineTiling::waves(std::initializer_list<const Array*> operands) const {
  constexpr int64_t least_abreast = 8;
  constexpr int64_t most_abreast = 256;  // of each row, a run of 1 to 4 MiB
  const bool paged = std::ranges::any_of(operands, [](const Array* x) { return is_paged(*x); });
  const bool striped = direction_ == Direction::across && !whole_lines_;
  if (!paged || !striped) return {lane_groups(), 1};
  constexpr int64_t room_per_lane = 64;  // its running result, with most of the budget left over
  const int64_t affordable = spare_bytes() / (thread_limit() * tile_lanes() * room_per_lane);
  return {lane_groups(),
          std::min(lanes_.count(), std::clamp(affordable, least_abreast, most_abreast))};
}

Grid LineTiling::grid(const Lines& lines) const {
  if (direction_ == Direction::along)
    return {lines.array, stack_axes_, lane_axes_, lines.line_axes()};
  return {lines.array, stack_axes_, lines.line_axes(), lane_axes_};
}

}  // namespace lx::cpu
