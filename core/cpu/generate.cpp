#include "cpu/kernels/generate.h"

#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/tile_io.h"

namespace lx::cpu {

void CpuBackend::generate(const Generator& generator, const Array& out) const {
  const GenerateKernel kernel = generate_kernel(generator, out.dtype());
  const int64_t item = std::max(item_bytes(kernel.result), out.item_bytes());
  const Tiling tiling = Tiling::by_position(out, item);
  const Grid grid = tiling.grid(out);
  for_each_tile(
      tiling, out, item,
      [&](Arena& arena) { return Writer(arena, grid, kernel.result, tiling.tile_size()); },
      [&](const Tile& tile, Writer& writer) {
        if (tile.rows.count == 1) {
          return writer.produce_row(tile, [&](Span part, std::byte* values) {
            kernel.run(generator, tiling.flat_position(tile, 0) + part.first, part.count, values);
          });
        }
        writer.produce(tile, [&](const Block& block) {
          for (int64_t r = 0; r < block.rows; ++r) {
            kernel.run(generator, tiling.flat_position(tile, r), block.columns,
                       block.row(r, kernel.result));
          }
        });
      });
}

}  // namespace lx::cpu
