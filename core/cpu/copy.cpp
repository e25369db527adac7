#include <array>
#include <vector>

#include "cpu/backend.h"
#include "cpu/evaluator.h"
#include "cpu/for_each_tile.h"
#include "cpu/tile_io.h"

namespace lx::cpu {

namespace {

/// A program of one step is what the operator would have run at once. False for any other.
bool run_lone_step(const Program& program, const Array& out) {
  const std::vector<Program::Step>& steps = program.steps();
  const Program::Step& last = steps.back();
  if (steps.size() != program.leaves().size() + 1 || last.dtype != out.dtype()) return false;
  program.watch_inputs();
  std::vector<MapInput> inputs;
  for (const int64_t step : last.inputs())
    inputs.push_back({program.leaves()[steps[step].operands[0]], steps[step].dtype});
  if (last.kind == Program::Step::Kind::apply) {
    CpuBackend().map(last.op, inputs, out);
  } else {
    CpuBackend().copy(inputs[0].array, out);
  }
  return true;
}

/// The tiles follow the leaves, as they would in a map of them, and go straight to the writer.
/// False if the view does not go down to them.
bool compute_into(const Array& x, const Array& out) {
  const Program program(x);
  if (run_lone_step(program, out)) return true;
  std::vector<const Array*> leaves;
  int64_t widest = std::max(x.item_bytes(), out.item_bytes());
  for (const Array& leaf : program.leaves()) {
    leaves.push_back(&leaf);
    widest = std::max(widest, leaf.item_bytes());
  }
  const Tiling tiling = Tiling::for_map(out, leaves, widest);
  const Grid source = tiling.grid(x);
  const Grid target = tiling.grid(out);
  if (!source.computation() || source.computation()->is_flat) return false;
  for_each_tile(
      tiling, out, widest * (1 + std::ssize(leaves)),
      [&](Arena& arena) {
        return std::pair{Evaluator(arena, source, tiling.tile_size()),
                         Writer(arena, target, x.dtype(), tiling.tile_size())};
      },
      [](const Tile& tile, auto& worker) { worker.first.compute(tile, worker.second); });
  return true;
}

}  // namespace

void CpuBackend::copy(const Array& x, const Array& out) const {
  if (x.is_deferred() && !is_in_chunks(x) && x.size() > 0 && compute_into(x, out)) return;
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
      [](const Tile& tile, auto& worker) { worker.first.pass_on(tile, worker.second); });
}

}  // namespace lx::cpu
