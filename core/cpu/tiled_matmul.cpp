#include "cpu/tiled_matmul.h"

#include <cstring>

#include "cpu/fold.h"
#include "cpu/kernels/dot.h"

namespace lx::cpu {
namespace {

constexpr int64_t total_bytes = 8;

struct MatmulWorker {
  Writer writer;
  std::byte* sums;
  std::byte* totals;
};

/// The memory traffic that some positions of one tile are worth.
int64_t task_bytes(const MatmulPartition& partition, int64_t positions) {
  return std::max(saturating_product(positions, partition.position_bytes),
                  partition.tile_size() * item_bytes(partition.terms));
}

}  // namespace

Tile MatmulPartition::tile(int64_t index) const {
  const int64_t band = index / columns.count();
  return {band / rows.count(), rows[band % rows.count()], columns[index % columns.count()]};
}

Partition MatmulPartition::pieces() const {
  constexpr int64_t least_steps = 8;
  const int64_t room = 4 * settings().chunk_bytes / total_bytes / tile_size() / tiles();
  const int64_t most = std::clamp<int64_t>(room, 1, ceil_div(plenty_of_tasks, tiles()));
  return Partition::at_most(most, steps.total(), least_steps * steps.size());
}

Team MatmulPartition::team() const {
  return Team::for_work(tiles(), task_bytes(*this, steps.total()))
      .at_most(tiles() * pieces().count());
}

void multiply_by_tiles(const MatmulPartition& partition, const Team& team,
                       MultiplyAdd multiply_add) {
  const Partition pieces = partition.pieces();
  const bool floats = is_float(partition.result.dtype());
  const bool carries =
      pieces.total() > partition.run || pieces.count() > 1 || floats != is_float(partition.terms);
  const DType totals_dtype = floats ? DType::float64 : DType::int64;
  const DType kept = carries ? totals_dtype : partition.terms;
  const CarryKernel carry = carry_kernel(partition.terms, totals_dtype);
  const int64_t band_rows =
      Partition(partition.rows.size(), tile_elements(1) / partition.columns.size()).size();

  const Scratch workers(team.size(), [&](Arena& arena) {
    return MatmulWorker{Writer(arena, partition.result, kept, band_rows * partition.columns.size()),
                        arena.take<std::byte>(partition.tile_size() * item_bytes(partition.terms)),
                        arena.take<std::byte>(carries ? partition.tile_size() * total_bytes : 0)};
  });
  const auto add_up = [&](const Tile& tile, Span piece, int64_t w) {
    const MatmulWorker& worker = workers[w];
    if (carries) std::memset(worker.totals, 0, tile.size() * total_bytes);
    for (const Span run : Partition(piece, partition.run)) {
      std::memset(worker.sums, 0, tile.size() * item_bytes(partition.terms));
      for (const Span step : Partition(run, partition.steps.size())) {
        multiply_add(tile, step, Block::packed(worker.sums, tile), w);
        checkpoint(tile.size() * step.count);
      }
      if (carries) carry(worker.sums, worker.totals, tile.size());
    }
    return carries ? worker.totals : worker.sums;
  };
  const auto write = [&](const Tile& tile, std::byte* values, int64_t w) {
    for (const Span rows : Partition(tile.rows, band_rows)) {
      const Tile band{tile.matrix, rows, tile.columns};
      workers[w].writer.write(band, Block::packed(values, band));
      values += band.size() * item_bytes(kept);
    }
  };

  expect_work(saturating_product(
      partition.matrices * partition.rows.total() * partition.columns.total(), pieces.total()));
  if (pieces.count() == 1) {
    team.for_each(partition.tiles(), task_bytes(partition, pieces.total()),
                  [&](int64_t index, int64_t w) {
                    const Tile tile = partition.tile(index);
                    write(tile, add_up(tile, pieces[0], w), w);
                  });
    return;
  }

  const Buffer<std::byte> partials(pieces.count() * partition.tiles() * partition.tile_size() *
                                   total_bytes);
  const auto partial = [&](int64_t piece, int64_t index) {
    return &partials[(piece * partition.tiles() + index) * partition.tile_size() * total_bytes];
  };
  team.run(pieces.count() * partition.tiles(), [&](int64_t task, int64_t w) {
    const int64_t piece = task / partition.tiles();
    const int64_t index = task % partition.tiles();
    const Tile tile = partition.tile(index);
    std::memcpy(partial(piece, index), add_up(tile, pieces[piece], w), tile.size() * total_bytes);
  });
  const CarryKernel merge = carry_kernel(totals_dtype, totals_dtype);
  for (int64_t index = 0; index < partition.tiles(); ++index) {
    const Tile tile = partition.tile(index);
    for (int64_t piece = 1; piece < pieces.count(); ++piece)
      merge(partial(piece, index), partial(0, index), tile.size());
    write(tile, partial(0, index), 0);
  }
}

}  // namespace lx::cpu
