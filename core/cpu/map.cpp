#include "cpu/kernels/map.h"

#include <array>
#include <utility>

#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/half_function.h"
#include "cpu/tile_io.h"
#include "exec/function_ref.h"
#include "exec/map_op.h"

namespace lx::cpu {
namespace {

using Run = FunctionRef<void(const void* const* inputs, void* out, int64_t count)>;

/// From this many elements on, filling a table is a small part of the work that it saves.
constexpr int64_t worth_a_table = 8 * TabulatedFunction::entries;

template <size_t... input>
void map_inputs(Run run, DType result, std::span<const MapInput> inputs, const Array& out,
                std::index_sequence<input...> /*each input*/) {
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

  const auto plan = [&](Carver& carver) {
    return std::pair{
        std::array{Reader(carver, sources[input], inputs[input].as, tiling.tile_size())...},
        Writer(carver, target, result, tiling.tile_size())};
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

void map_with(Run run, DType result, std::span<const MapInput> inputs, const Array& out) {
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

/// For operands that are seen as `first` and `last`.
MapKernel find_kernel(MapOp op, DType first, DType last) {
  if (!is_function(op)) return map_kernel(op, first, last);
  MapLoop loop = plain_function(op, first);
  if (!loop) loop = sleef_function(op, first);
  if (!loop) fail(Status::internal_error, "there is no kernel for ", first);
  return {loop, is_float_test(op) ? DType::boolean : first};
}

void map_halves(MapOp op, std::span<const MapInput> inputs, const Array& out) {
  const DType half = inputs.front().as;
  const MapKernel wide = find_kernel(op, DType::float32, DType::float32);
  const WidenedFunction function(wide, half, std::ssize(inputs));
  if (is_transcendental(op) && out.size() >= worth_a_table)
    return map_with(TabulatedFunction(function), half, inputs, out);
  map_with(function, wide.result == DType::boolean ? DType::boolean : half, inputs, out);
}

}  // namespace

void CpuBackend::map(MapOp op, std::span<const MapInput> inputs, const Array& out) const {
  if (is_half(inputs.front().as) && op != MapOp::nextafter) return map_halves(op, inputs, out);
  const MapKernel kernel = find_kernel(op, inputs.front().as, inputs.back().as);
  map_with(kernel.run, kernel.result, inputs, out);
}

}  // namespace lx::cpu
