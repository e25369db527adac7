// The primitives that follow a mask, on a MaskWalk.
#include <tuple>
#include <utility>

#include "cpu/backend.h"
#include "cpu/kernels/compress.h"
#include "cpu/mask_walk.h"
#include "cpu/row_access.h"

namespace lx::cpu {
namespace {

class TruePositions {
 public:
  TruePositions(Arena& arena, int64_t capacity)
      : places_(arena.take<uint32_t>(capacity)), positions_(arena.take<int64_t>(capacity)) {}

  int64_t* of(const Stretch& stretch) {
    const int64_t first = stretch.positions.first;
    const int64_t found = true_places(stretch.mask, stretch.positions.count, places_);
    for (int64_t i = 0; i < found; ++i) positions_[i] = first + places_[i];
    std::fill(positions_ + std::min(found, stretch.selected.count),
              positions_ + stretch.selected.count, first);
    return positions_;
  }

 private:
  uint32_t* places_;
  int64_t* positions_;
};

}  // namespace

void CpuBackend::compact(const Lines& x, const Array& mask, LinesFor out_for) const {
  const int64_t item = x.array.item_bytes();
  const LineTiling tiling = LineTiling::across(x, x.length(), item);
  const MaskWalk walk(mask, tiling.tile_length());
  const Lines out = out_for(walk.selected());
  if (out.array.size() == 0) return;
  const Grid source = tiling.grid(x);
  const Grid target = tiling.grid(out);
  const auto writer = [&](Arena& arena) {
    return Writer(arena, target, x.dtype(), tiling.tile_size());
  };

  if (tiling.tile_lanes() == 1) {
    const CompressKernel compress = compress_kernel(x.dtype());
    walk.run(
        tiling.lane_groups(), x.array.size(), item,
        [&](Arena& arena) {
          return std::tuple{Reader(arena, source, x.dtype(), tiling.tile_size()),
                            arena.take<std::byte>(tiling.tile_size() * item), writer(arena)};
        },
        [&](int64_t index, const Stretch& stretch, auto& worker) {
          auto& [reader, kept, results] = worker;
          const LaneGroup group = tiling.group(index);
          const Block elements = reader.read(tiling.tile(group, stretch.positions));
          compress(stretch.mask, elements.data, stretch.positions.count, kept);
          const Tile tile = tiling.tile(group, stretch.selected);
          results.write(tile, Block::packed(kept, tile));
        });
    return;
  }

  if (!source.has_address()) {
    // Computing whole tiles is quicker than finding short rows one by one.
    walk.run(
        tiling.lane_groups(), x.array.size(), item,
        [&](Arena& arena) {
          return std::tuple{Reader(arena, source, x.dtype(), tiling.tile_size()),
                            TruePositions(arena, tiling.tile_length()), writer(arena)};
        },
        [&](int64_t index, const Stretch& stretch, auto& worker) {
          const LaneGroup group = tiling.group(index);
          const Block elements =
              std::get<Reader>(worker).read(tiling.tile(group, stretch.positions));
          int64_t* rows = std::get<TruePositions>(worker).of(stretch);
          std::get<Writer>(worker).produce(
              tiling.tile(group, stretch.selected), [&](const Block& block) {
                pick_rows(elements, stretch.positions.first, x.dtype(), rows, block);
              });
        });
    return;
  }

  const RowAccess rows = RowAccess::gathering({source, x, out.length()});
  walk.run(
      tiling.lane_groups(), x.array.size(), item,
      [&](Arena& arena) {
        return std::pair{TruePositions(arena, tiling.tile_length()), writer(arena)};
      },
      [&](int64_t index, const Stretch& stretch, auto& worker) {
        const LaneGroup group = tiling.group(index);
        worker.second.produce(tiling.tile(group, stretch.selected), [&](const Block& block) {
          rows.run(group, worker.first.of(stretch), block);
        });
      });
}

void CpuBackend::expand(LinesFor values_for, const Array& mask, const Lines& x) const {
  const LineTiling tiling = LineTiling::across(x, x.length(), bytes_of<int64_t>);
  const MaskWalk walk(mask, tiling.tile_length());
  const Lines values = values_for(walk.selected());
  if (values.array.size() == 0) return;
  const Grid source = tiling.grid(values);
  const Grid target = tiling.grid(x);
  const RowAccess rows = RowAccess::assigning({target, x, values.length()});
  walk.run(
      tiling.lane_groups(), x.array.size(), x.array.item_bytes(),
      [&](Arena& arena) {
        return std::pair{TruePositions(arena, tiling.tile_length()),
                         Reader(arena, source, x.dtype(), tiling.tile_size())};
      },
      [&](int64_t index, const Stretch& stretch, auto& worker) {
        const LaneGroup group = tiling.group(index);
        rows.run(group, worker.first.of(stretch),
                 worker.second.read(tiling.tile(group, stretch.selected)));
      });
}

void CpuBackend::locate(const Array& x, LinesFor out_for) const {
  const int64_t tile_length = std::min(x.size(), tile_elements(bytes_of<int64_t>));
  const MaskWalk walk(x, tile_length);
  const Lines out = out_for(walk.selected());
  if (out.array.size() == 0) return;
  const Grid target = Grid::of_lines(out);
  walk.run(
      1, x.size(), x.item_bytes(),
      [&](Arena& arena) {
        return std::pair{TruePositions(arena, tile_length),
                         Writer(arena, target, DType::int64, tile_length)};
      },
      [&](int64_t, const Stretch& stretch, auto& worker) {
        int64_t* positions = worker.first.of(stretch);
        for (int64_t axis = x.rank() - 1; axis > 0; --axis) {
          const int64_t extent = x.shape()[axis];
          worker.second.produce(Grid::line_tile(axis, stretch.selected), [&](const Block& block) {
            for (int64_t i = 0; i < stretch.selected.count; ++i) {
              const int64_t position = positions[i];
              block.row<int64_t>(0)[i] = position % extent;
              positions[i] = position / extent;
            }
          });
        }
        const Tile first_axis = Grid::line_tile(0, stretch.selected);
        worker.second.write(first_axis, Block::packed(positions, first_axis));
      });
}

}  // namespace lx::cpu
