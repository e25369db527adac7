#include "cpu/kernels/map.h"

#include <array>
#include <utility>

#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/tile_io.h"

namespace lx::cpu {
namespace {

template <size_t... input>
void map_inputs(const MapKernel& kernel, std::span<const MapInput> inputs, const Array& out,
                std::index_sequence<input...> /*each input*/) {
  const int64_t widest = std::max(
      {out.item_bytes(), item_bytes(inputs[input].as)..., inputs[input].array.item_bytes()...});
  const Tiling tiling = Tiling::for_map(out, std::array{&inputs[input].array...}, widest);
  const std::array sources{tiling.grid(inputs[input].array)...};
  const Grid target = tiling.grid(out);

  const auto plan = [&](Carver& carver) {
    return std::pair{
        std::array{Reader(carver, sources[input], inputs[input].as, tiling.tile_size())...},
        Writer(carver, target, kernel.result, tiling.tile_size())};
  };
  for_each_tile(tiling, out, widest * (1 + std::ssize(inputs)), plan,
                [&](const Tile& tile, auto& worker) {
                  const std::array blocks{worker.first[input].read(tile)...};
                  worker.second.produce(tile, [&](const Block& results) {
                    const bool one_run = results.is_packed() && (blocks[input].is_packed() && ...);
                    for (int64_t r = 0; r < (one_run ? 1 : results.rows); ++r) {
                      const void* rows[] = {blocks[input].row(r, inputs[input].as)...};
                      kernel.run(rows, results.row(r, kernel.result),
                                 one_run ? tile.size() : results.columns);
                    }
                  });
                });
}

}  // namespace

void CpuBackend::map(MapOp op, std::span<const MapInput> inputs, const Array& out) const {
  const MapKernel kernel = map_kernel(op, inputs);
  if (inputs.size() == 2) {
    map_inputs(kernel, inputs, out, std::make_index_sequence<2>());
  } else {
    map_inputs(kernel, inputs, out, std::make_index_sequence<3>());
  }
}

}  // namespace lx::cpu
