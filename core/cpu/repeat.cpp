// Repetition with a count for each position, in one read and one write. A tile of the result finds
// its runs by binary search, and fills each from one element, or across lines from one row.
#include "cpu/kernels/repeat.h"

#include <cstring>
#include <utility>

#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/tile_io.h"

namespace lx::cpu {
namespace {

void repeat_rows(const RunWindow& window, const Block& values, const Block& out, DType dtype) {
  window.for_each([&](int64_t run, int64_t from, int64_t to) {
    for (int64_t r = from; r < to; ++r)
      std::memcpy(out.row(r, dtype), values.row(run, dtype), out.columns * item_bytes(dtype));
  });
}

}  // namespace

void CpuBackend::repeat(const Lines& x, int64_t first, const Array& ends, const Lines& out) const {
  const DType dtype = out.dtype();
  const LineTiling tiling = LineTiling::of(out, item_bytes(dtype));
  const Grid source = tiling.grid(x);
  const Grid target = tiling.grid(out);
  const SpliceOffsets offsets({ends, {}}, 0);
  const RepeatKernel repeat_elements = repeat_kernel(dtype);
  for_each_tile(
      tiling, out, x,
      [&](Arena& arena) {
        return std::pair{Reader(arena, source, dtype, tiling.tile_size()),
                         Writer(arena, target, dtype, tiling.tile_size())};
      },
      [&](const LaneGroup& group, Span positions, auto& worker) {
        worker.second.produce(tiling.tile(group, positions), [&](const Block& block) {
          // With empty runs among them, they may be more than a tile holds.
          for (const Span runs : Partition(offsets.runs_over(positions), tiling.tile_length())) {
            const Block values =
                worker.first.read(tiling.tile(group, {first + runs.first, runs.count}));
            if (tiling.direction() == LineTiling::Direction::across) {
              repeat_rows({offsets, runs, positions}, values, block, dtype);
            } else {
              repeat_elements({offsets, runs, positions}, values, block);
            }
            checkpoint(0);
          }
        });
      });
}

}  // namespace lx::cpu
