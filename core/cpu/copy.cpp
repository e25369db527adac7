#include <array>

#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/tile_io.h"

namespace lx::cpu {

void CpuBackend::copy(const Array& x, const Array& out) const {
  const Tiling tiling =
      Tiling::for_map(out, std::array{&x}, std::max(x.item_bytes(), out.item_bytes()));
  const Grid source = tiling.grid(x);
  const Grid target = tiling.grid(out);
  // Whatever bytes a foreign bool had, its copy is 0 or 1. A constant is converted just once.
  const DType between = x.dtype() == DType::boolean && out.dtype() == DType::boolean ? DType::uint8
                        : source.is_constant()                                       ? out.dtype()
                                                                                     : x.dtype();
  for_each_tile(
      tiling, out, x.item_bytes() + out.item_bytes(),
      [&](Arena& arena) {
        return std::pair{Reader(arena, source, between, tiling.tile_size()),
                         Writer(arena, target, between, tiling.tile_size())};
      },
      [](const Tile& tile, auto& worker) { worker.second.write(tile, worker.first.read(tile)); });
}

}  // namespace lx::cpu
