#include "cpu/kernels/map.h"

#include <array>
#include <utility>

#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/half_function.h"
#include "cpu/tile_io.h"
#include "math/map_op.h"
#include "runtime/function_ref.h"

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
MapLoop find_kernel(MapOp op, DType first, DType last) {
  const MapLoop vectorized =
      traits(op).has(map_traits::costly) ? sleef_function(op, last) : nullptr;
  return vectorized ? vectorized : plain_function(op, first, last);
}

void map_halves(MapOp op, std::span<const MapInput> inputs, const Array& out) {
  const DType half = inputs.front().as;
  const DType result = map_result(op, half);
  const WidenedFunction function(find_kernel(op, DType::float32, DType::float32), half, result,
                                 traits(op).arity);
  if (traits(op).has(map_traits::costly) && traits(op).arity == 1 && out.size() >= worth_a_table)
    return map_with(TabulatedFunction(function), result, inputs, out);
  map_with(function, result, inputs, out);
}

}  // namespace

void CpuBackend::map(MapOp op, std::span<const MapInput> inputs, const Array& out) const {
  const DType last = inputs.back().as;
  if (is_half(last) && !traits(op).has(map_traits::unwidened)) return map_halves(op, inputs, out);
  map_with(find_kernel(op, inputs.front().as, last), map_result(op, last), inputs, out);
}

}  // namespace lx::cpu
