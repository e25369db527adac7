// Gather and scatter. To keep the order of additions, and to need no atomics, a scattering thread
// owns its targets: whole bundles if there are enough, and otherwise a range of positions, for
// which it sifts all the indices.
#include <cstring>

#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/row_access.h"
#include "cpu/tile_io.h"

namespace lx::cpu {
namespace {

/// Reads indices as positions from the start of a line.
class PositionReader {
 public:
  PositionReader(Carver& carver, const Grid& indices, int64_t length, int64_t capacity)
      : reader_(carver, indices, DType::int64, capacity),
        positions_(carver.take<int64_t>(capacity)),
        length_(length) {}

  int64_t* read(Span which) {
    const auto* indices = reader_.read_run<int64_t>(Grid::line_tile(0, which));
    const auto length = static_cast<uint64_t>(length_);
    for (int64_t i = 0; i < which.count; ++i) {
      // The indices were checked, but another thread could have written to them since.
      const uint64_t position = indices[i] + (indices[i] < 0 ? length : 0);
      positions_[i] = static_cast<int64_t>(std::min(position, length - 1));
    }
    return positions_;
  }

 private:
  Reader reader_;
  int64_t* positions_;
  int64_t length_;
};

/// Moves the positions that lie in `owned`, and their rows of `values`, to the front.
template <class K>
Block sift(Span owned, int64_t* positions, const Block values, std::byte* buffer) {
  Block kept{buffer, 0, values.columns, values.columns};
  for (int64_t r = 0; r < values.rows; ++r) {
    const int64_t position = positions[r];
    const bool is_owned =
        static_cast<uint64_t>(position - owned.first) < static_cast<uint64_t>(owned.count);
    positions[kept.rows] = position;
    if (values.columns == 1) {
      *kept.row<K>(kept.rows) = *values.row<K>(r);
    } else if (is_owned) {
      std::copy_n(values.row<K>(r), values.columns, kept.row<K>(kept.rows));
    }
    kept.rows += is_owned;
  }
  return kept;
}

}  // namespace

void CpuBackend::gather(const Lines& x, const Array& indices, const Lines& out) const {
  const Sweep sweep = Sweep::across(x, out.length(), x.array.item_bytes());
  const Grid source = sweep.grid(x);
  const Grid target = sweep.grid(out);
  const Grid index_line = Grid::of_lines({indices, indices.rank()});
  const RowAccess rows = RowAccess::gathering(source);
  for_each_tile(
      sweep, out, x,
      [&](Carver& carver) {
        return std::pair{PositionReader(carver, index_line, x.length(), sweep.tile_length()),
                         Writer(carver, target, x.dtype(), sweep.tile_size())};
      },
      [&](const Sweep::Bundle& bundle, Span which, auto& worker) {
        worker.second.produce(sweep.tile(bundle, which), [&](const Block& block) {
          rows.run(bundle, worker.first.read(which), block);
        });
      });
}

void CpuBackend::scatter(ScatterOp op, const Lines& values, const Array& indices,
                         const Lines& x) const {
  const bool saturate = op == ScatterOp::saturating_add;
  const int64_t item = x.array.item_bytes();
  const Sweep sweep = Sweep::across(x, values.length(), bytes_of<int64_t>);
  const Grid source = sweep.grid(values);
  const Grid target = sweep.grid(x);
  const Grid index_line = Grid::of_lines({indices, indices.rank()});
  const RowAccess rows = RowAccess::adding(target, saturate);

  // Sifting costs more than adding to lines that stay in the cache.
  const Team team = Team::for_work(values.array.size(), item + bytes_of<int64_t>);
  const int64_t sifters = Team::for_work(x.length() * sweep.tile_lanes() / 8, item).size();
  const Cuts ranges =
      Cuts::at_most(std::min(sifters, ceil_div(team.size(), sweep.bundles())), x.length(), 1);

  struct Worker {
    PositionReader positions;
    Reader values;
    std::byte* sifted;
  };
  const Scratch workers(team.size(), [&](Carver& carver) {
    return Worker{PositionReader(carver, index_line, x.length(), sweep.tile_length()),
                  Reader(carver, source, x.dtype(), sweep.tile_size()),
                  carver.take<std::byte>(sweep.tile_size() * item)};
  });
  expect_work(values.array.size(), narrow<int>(ranges.count()));
  const int64_t task_bytes = saturating_product(values.length() * sweep.tile_lanes(), item);
  team.for_each(sweep.bundles() * ranges.count(), task_bytes, [&](int64_t task, int64_t w) {
    const Sweep::Bundle bundle = sweep.bundle(task / ranges.count());
    for (const Span which : Cuts(values.length(), sweep.tile_length())) {
      const Tile tile = sweep.tile(bundle, which);
      int64_t* positions = workers[w].positions.read(which);
      Block block = workers[w].values.read(tile);
      if (ranges.count() > 1) {
        block = with_bits(x.dtype(), [&]<class K>(K) {
          return sift<K>(ranges[task % ranges.count()], positions, block, workers[w].sifted);
        });
      }
      rows.run(bundle, positions, block);
      checkpoint(tile.size());
    }
  });
}

}  // namespace lx::cpu
