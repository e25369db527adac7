// Work that follows a mask. One read of the mask counts each piece, which tells every thread where
// its results start; a second goes with the data. No list of all the positions is ever made.
#include <cstring>
#include <numeric>
#include <tuple>
#include <utility>

#include "cpu/backend.h"
#include "cpu/fold.h"
#include "cpu/kernels/compress.h"
#include "cpu/row_access.h"
#include "runtime/threads.h"

namespace lx::cpu {
namespace {

/// One tile of the mask.
struct Stretch {
  Span positions;
  const Bool* mask;
  /// Where its true positions come among all of them.
  Span selected;
};

class MaskWalk {
 public:
  /// `selected` is how many true elements the caller has room for.
  MaskWalk(const Array& mask, int64_t selected, int64_t tile_length)
      : grid_(Grid::of_lines({mask, mask.rank()})),
        selected_(selected),
        tile_length_(tile_length),
        pieces_(Partition::at_most(
            plenty_of_tasks, mask.size(),
            round_up(std::max(16 * tile_length, ReadAhead::band_length(grid_)), tile_length))),
        starts_(pieces_.count() + 1) {
    const Team team = Team::for_work(mask.size(), mask.item_bytes());
    const Scratch readers(team.size(), [&](Arena& arena) { return reader(arena); });
    const Preparation preparation;
    starts_[0] = 0;
    team.run(pieces_.count(), [&](int64_t piece, int64_t w) {
      int64_t count = 0;
      for (const Span positions : Partition(pieces_[piece], tile_length_)) {
        count += count_true(readers[w].read(Grid::line_tile(0, positions)));
        checkpoint(positions.count);
      }
      starts_[piece + 1] = count;
    });
    std::partial_sum(starts_.data(), &starts_[pieces_.count() + 1], starts_.data());
  }

  /// Calls `body(group, stretch, state)` for each stretch that has something true, where `plan`
  /// makes each thread's state. `elements` and `item_bytes` size the work over all lane groups.
  template <class Plan, class Body>
  void run(int64_t lane_groups, int64_t elements, int64_t item_bytes, const Plan& plan,
           const Body& body) const {
    const Team team = Team::for_work(elements, item_bytes);
    const Scratch workers(team.size(),
                          [&](Arena& arena) { return std::pair{reader(arena), plan(arena)}; });
    const int64_t tasks = lane_groups * pieces_.count();
    const int64_t lanes = ceil_div(elements, lane_groups * pieces_.total());
    expect_work(elements);
    team.for_each(
        tasks, saturating_product(elements / tasks, item_bytes), [&](int64_t task, int64_t w) {
          const int64_t piece = task % pieces_.count();
          Span selected{starts_[piece], 0};
          for (const Span positions : Partition(pieces_[piece], tile_length_)) {
            const Block mask = workers[w].first.read(Grid::line_tile(0, positions));
            // The bound matters only if another thread is writing to the mask.
            selected = {selected.end(), std::min(count_true(mask), selected_ - selected.end())};
            if (selected.count > 0) {
              body(task / pieces_.count(), Stretch{positions, mask.row<Bool>(0), selected},
                   workers[w].second);
            }
            checkpoint(positions.count * lanes);
          }
        });
  }

 private:
  Reader reader(Arena& arena) const { return {arena, grid_, DType::boolean, tile_length_}; }

  int64_t count_true(const Block& mask) const {
    int64_t count = 0;
    counter_.along(ReduceParams{}, mask, 0, &count);
    return count;
  }

  const Reducer& counter_ = sum_reducer(DType::boolean);
  Grid grid_;
  int64_t selected_;
  int64_t tile_length_;
  Partition pieces_;
  Buffer<int64_t> starts_;
};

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

void CpuBackend::compact(const Lines& x, const Array& mask, const Lines& out) const {
  const int64_t item = x.array.item_bytes();
  const LineTiling tiling = LineTiling::across(x, x.length(), item);
  const Grid source = tiling.grid(x);
  const Grid target = tiling.grid(out);
  const MaskWalk walk(mask, out.length(), tiling.tile_length());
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

  if (source.computation()) {
    // Computing whole tiles is quicker than finding short rows one by one.
    walk.run(
        tiling.lane_groups(), x.array.size(), item,
        [&](Arena& arena) {
          return std::pair{Reader(arena, source, x.dtype(), tiling.tile_size()), writer(arena)};
        },
        [&](int64_t index, const Stretch& stretch, auto& worker) {
          const LaneGroup group = tiling.group(index);
          const Block elements = worker.first.read(tiling.tile(group, stretch.positions));
          worker.second.produce(tiling.tile(group, stretch.selected), [&](const Block& block) {
            for (int64_t r = 0, kept = 0; r < elements.rows && kept < block.rows; ++r) {
              if (!widen(stretch.mask[r])) continue;
              std::memcpy(block.row(kept++, x.dtype()), elements.row(r, x.dtype()), block.columns * item);
            }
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

void CpuBackend::expand(const Lines& values, const Array& mask, const Lines& x) const {
  const LineTiling tiling = LineTiling::across(x, x.length(), bytes_of<int64_t>);
  const Grid source = tiling.grid(values);
  const Grid target = tiling.grid(x);
  const RowAccess rows = RowAccess::assigning({target, x, values.length()});
  MaskWalk(mask, values.length(), tiling.tile_length())
      .run(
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

void CpuBackend::locate(const Array& x, const Array& out) const {
  const int64_t tile_length = std::min(x.size(), tile_elements(bytes_of<int64_t>));
  const Grid target = Grid::of_lines({out, 1});
  MaskWalk(x, out.shape()[1], tile_length)
      .run(
          1, x.size(), x.item_bytes(),
          [&](Arena& arena) {
            return std::pair{TruePositions(arena, tile_length),
                             Writer(arena, target, DType::int64, tile_length)};
          },
          [&](int64_t, const Stretch& stretch, auto& worker) {
            int64_t* positions = worker.first.of(stretch);
            for (int64_t axis = x.rank() - 1; axis > 0; --axis) {
              const int64_t extent = x.shape()[axis];
              worker.second.produce(Grid::line_tile(axis, stretch.selected),
                                    [&](const Block& block) {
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
