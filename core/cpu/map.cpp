#include <array>
#include <utility>

#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/map_kernel.h"
#include "cpu/tile_io.h"
#include "math/map_op.h"

namespace lx::cpu {
namespace {

template <size_t... input>
void map_inputs(const MapKernel& run, DType result, std::span<const MapInput> inputs,
                const Array& out, std::index_sequence<input...> /*each input*/) {
  const void* whole[] = {single_tile(inputs[input].array, inputs[input].as)...};
  if (void* results = single_tile(out, result); results && (whole[input] && ...)) {
    run(whole, results, out.size());
    return checkpoint(out.size());
  }

  const int64_t widest = std::max(
      {out.item_bytes(), item_bytes(inputs[input].as)..., inputs[input].array.item_bytes()...});
  const Tiling tiling = Tiling::for_map(out, std::array{&inputs[input].array...}, widest);
  const std::array sources{tiling.grid(inputs[input].array)...};
  const Grid target = tiling.grid(out);

  const auto plan = [&](Arena& arena) {
    return std::pair{
        std::array{Reader(arena, sources[input], inputs[input].as, tiling.tile_size())...},
        Writer(arena, target, result, tiling.tile_size())};
  };
  for_each_tile(tiling, out, widest * (1 + std::ssize(inputs)), plan,
                [&](const Tile& tile, auto& worker) {
                  const std::array blocks{worker.first[input].read(tile)...};
                  if (tile.rows.count == 1) {
                    const int64_t items[] = {item_bytes(inputs[input].as)...};
                    return worker.second.produce_row(tile, [&](Span part, std::byte* results) {
                      const void* parts[] = {blocks[input].data + part.first * items[input]...};
                      run(parts, results, part.count);
                    });
                  }
                  worker.second.produce(tile, [&](const Block& results) {
                    const bool one_run = results.is_packed() && (blocks[input].is_packed() && ...);
                    for (int64_t r = 0; r < (one_run ? 1 : results.rows); ++r) {
                      const void* rows[] = {blocks[input].row(r, inputs[input].as)...};
                      run(rows, results.row(r, result), one_run ? tile.size() : results.columns);
                    }
                  });
                });
}

}  // namespace

void CpuBackend::map(MapOp op, std::span<const MapInput> inputs, const Array& out) const {
  const MapKernel run(op, inputs.front().as, inputs.back().as, out.size());
  const DType result = map_result(op, inputs.back().as);
  switch (inputs.size()) {
    case 1:
      return map_inputs(run, result, inputs, out, std::make_index_sequence<1>());
    case 2:
      return map_inputs(run, result, inputs, out, std::make_index_sequence<2>());
    case 3:
      return map_inputs(run, result, inputs, out, std::make_index_sequence<3>());
    default:
      return map_inputs(run, result, inputs, out, std::make_index_sequence<most_map_inputs>());
  }
}

}  // namespace lx::cpu
