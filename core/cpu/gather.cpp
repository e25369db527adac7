// Gather: the indices are read and the result written in order, and x is read where they point.
#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/picks.h"
#include "cpu/row_access.h"

namespace lx::cpu {

void CpuBackend::gather(const Lines& x, const Array& indices, const Lines& out) const {
  gather_each(x, {indices, indices.rank()}, out);
}

void CpuBackend::gather_each(const Lines& x, const Lines& indices, const Lines& out) const {
  const Picks picks(x, indices, x.array.item_bytes());
  const Sweep& sweep = picks.sweep;
  const Grid target = sweep.grid(out);
  const RowAccess rows = RowAccess::gathering({picks.x_grid, x, out.length()});
  const auto fetch = [&](const Sweep::Bundle& bundle, int64_t* offsets, const Block& block) {
    rows.run_at(bundle, offsets, block);
  };
  for_each_tile(
      sweep, out, x,
      [&](Carver& carver) {
        return std::pair{PickReader(carver, picks),
                         Writer(carver, target, x.dtype(), sweep.tile_size())};
      },
      [&](const Sweep::Bundle& bundle, Span which, auto& worker) {
        worker.second.produce(sweep.tile(bundle, which), [&](const Block& block) {
          worker.first.pair(bundle, which, block, fetch);
        });
      });
}

}  // namespace lx::cpu
