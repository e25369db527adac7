// Work that follows a mask. One read of the mask counts each piece, which tells every thread where
// its results start; a second goes with the data. No list of all the positions is ever made.
#include <numeric>
#include <tuple>
#include <utility>

#include "cpu/backend.h"
#include "cpu/fold.h"
#include "cpu/kernels/compress.h"
#include "cpu/row_access.h"
#include "exec/threads.h"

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
        pieces_(Cuts::at_most(
            plenty_of_tasks, mask.size(),
            round_up(std::max(16 * tile_length, ReadAhead::band_length(grid_)), tile_length))),
        starts_(pieces_.count() + 1) {
    const Team team = Team::for_work(mask.size(), mask.item_bytes());
    const Scratch readers(team.size(), [&](Carver& carver) { return reader(carver); });
    const Preparation preparation;
    starts_[0] = 0;
    team.run(pieces_.count(), [&](int64_t piece, int64_t w) {
      int64_t count = 0;
      for (const Span positions : Cuts(pieces_[piece], tile_length_)) {
        count += count_true(readers[w].read(Grid::line_tile(0, positions)));
        checkpoint(positions.count);
      }
      starts_[piece + 1] = count;
    });
    std::partial_sum(starts_.data(), &starts_[pieces_.count() + 1], starts_.data());
  }

  /// Calls `body(bundle, stretch, state)` for each stretch that has something true, where `plan`
  /// makes each thread's state. `elements` and `item_bytes` size the work over all bundles.
  template <class Plan, class Body>
  void run(int64_t bundles, int64_t elements, int64_t item_bytes, const Plan& plan,
           const Body& body) const {
    const Team team = Team::for_work(elements, item_bytes);
    const Scratch workers(team.size(),
                          [&](Carver& carver) { return std::pair{reader(carver), plan(carver)}; });
    const int64_t tasks = bundles * pieces_.count();
    const int64_t lanes = ceil_div(elements, bundles * pieces_.total());
    expect_work(elements);
    team.for_each(
        tasks, saturating_product(elements / tasks, item_bytes), [&](int64_t task, int64_t w) {
          const int64_t piece = task % pieces_.count();
          Span selected{starts_[piece], 0};
          for (const Span positions : Cuts(pieces_[piece], tile_length_)) {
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
  Reader reader(Carver& carver) const { return {carver, grid_, DType::boolean, tile_length_}; }

  int64_t count_true(const Block& mask) const {
    int64_t count = 0;
    counter_.along(Question{}, mask, 0, &count);
    return count;
  }

  const Reducer& counter_ = sum_reducer(DType::boolean);
  Grid grid_;
  int64_t selected_;
  int64_t tile_length_;
  Cuts pieces_;
  Buffer<int64_t> starts_;
};

class TruePositions {
 public:
  TruePositions(Carver& carver, int64_t capacity)
      : places_(carver.take<uint32_t>(capacity)), positions_(carver.take<int64_t>(capacity)) {}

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
  const Sweep sweep = Sweep::across(x, x.length(), item);
  const Grid source = sweep.grid(x);
  const Grid target = sweep.grid(out);
  const MaskWalk walk(mask, out.length(), sweep.tile_length());
  const auto writer = [&](Carver& carver) {
    return Writer(carver, target, x.dtype(), sweep.tile_size());
  };

  if (sweep.tile_lanes() == 1) {
    const CompressKernel compress = compress_kernel(x.dtype());
    walk.run(
        sweep.bundles(), x.array.size(), item,
        [&](Carver& carver) {
          return std::tuple{Reader(carver, source, x.dtype(), sweep.tile_size()),
                            carver.take<std::byte>(sweep.tile_size() * item), writer(carver)};
        },
        [&](int64_t index, const Stretch& stretch, auto& worker) {
          auto& [reader, kept, results] = worker;
          const Sweep::Bundle bundle = sweep.bundle(index);
          const Block elements = reader.read(sweep.tile(bundle, stretch.positions));
          compress(stretch.mask, elements.data, stretch.positions.count, kept);
          const Tile tile = sweep.tile(bundle, stretch.selected);
          results.write(tile, Block::packed(kept, tile));
        });
    return;
  }

  const RowAccess rows = RowAccess::gathering({source, x, out.length()});
  walk.run(
      sweep.bundles(), x.array.size(), item,
      [&](Carver& carver) {
        return std::pair{TruePositions(carver, sweep.tile_length()), writer(carver)};
      },
      [&](int64_t index, const Stretch& stretch, auto& worker) {
        const Sweep::Bundle bundle = sweep.bundle(index);
        worker.second.produce(sweep.tile(bundle, stretch.selected), [&](const Block& block) {
          rows.run(bundle, worker.first.of(stretch), block);
        });
      });
}

void CpuBackend::expand(const Lines& values, const Array& mask, const Lines& x) const {
  const Sweep sweep = Sweep::across(x, x.length(), bytes_of<int64_t>);
  const Grid source = sweep.grid(values);
  const Grid target = sweep.grid(x);
  const RowAccess rows = RowAccess::assigning({target, x, values.length()});
  MaskWalk(mask, values.length(), sweep.tile_length())
      .run(
          sweep.bundles(), x.array.size(), x.array.item_bytes(),
          [&](Carver& carver) {
            return std::pair{TruePositions(carver, sweep.tile_length()),
                             Reader(carver, source, x.dtype(), sweep.tile_size())};
          },
          [&](int64_t index, const Stretch& stretch, auto& worker) {
            const Sweep::Bundle bundle = sweep.bundle(index);
            rows.run(bundle, worker.first.of(stretch),
                     worker.second.read(sweep.tile(bundle, stretch.selected)));
          });
}

void CpuBackend::locate(const Array& x, const Array& out) const {
  const int64_t tile_length = std::min(x.size(), tile_elements(bytes_of<int64_t>));
  const Grid target = Grid::of_lines({out, 1});
  MaskWalk(x, out.shape()[1], tile_length)
      .run(
          1, x.size(), x.item_bytes(),
          [&](Carver& carver) {
            return std::pair{TruePositions(carver, tile_length),
                             Writer(carver, target, DType::int64, tile_length)};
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
