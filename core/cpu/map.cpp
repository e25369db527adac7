#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/kernels/prefetch.h"
#include "cpu/map_kernel.h"
#include "cpu/tile_io.h"
#include "math/map_op.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

/// The input that comes straight from memory, if there is just one. It is worth fetching ahead,
/// strip by strip, whereas the processor's own fetches for several keep memory busy.
std::optional<size_t> lone_stream(std::span<const MapInput> inputs) {
  const auto is_stream = [](const MapInput& input) {
    const Array& x = input.array;
    return !x.is_deferred() && x.dtype() == input.as && x.reach() > settings().chunk_bytes;
  };
  if (std::ranges::count_if(inputs, is_stream) != 1) return std::nullopt;
  return std::ranges::find_if(inputs, is_stream) - inputs.begin();
}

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
  const int64_t result_bytes = item_bytes(result);
  // Every strip reads the start of a constant's tile, which so stays in the L1 cache.
  const int64_t steps[] = {sources[input].is_constant() ? 0 : item_bytes(inputs[input].as)...};
  const std::optional<size_t> stream = lone_stream(inputs);
  const int64_t strip = stream ? prefetched_run<std::byte> / widest : tiling.tile_size();
  const auto run_strips = [&](const auto& blocks, int64_t row, Span columns, std::byte* results) {
    const std::byte* rows[] = {blocks[input].data + row * blocks[input].pitch * steps[input]...};
    for (const Span part : Partition(columns, strip)) {
      const void* parts[] = {rows[input] + part.first * steps[input]...};
      if (stream)
        prefetch_beyond(static_cast<const std::byte*>(parts[*stream]), part.count * steps[*stream]);
      run(parts, results + (part.first - columns.first) * result_bytes, part.count);
    }
  };
  for_each_tile(
      tiling, out, widest * (1 + std::ssize(inputs)), plan, [&](const Tile& tile, auto& worker) {
        const std::array blocks{worker.first[input].read(tile)...};
        if (tile.rows.count == 1) {
          return worker.second.produce_row(
              tile, [&](Span part, std::byte* results) { run_strips(blocks, 0, part, results); });
        }
        worker.second.produce(tile, [&](const Block& results) {
          if (results.is_packed() && (blocks[input].is_packed() && ...))
            return run_strips(blocks, 0, {0, tile.size()}, results.data);
          for (int64_t r = 0; r < results.rows; ++r)
            run_strips(blocks, r, {0, results.columns}, results.row(r, result));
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
