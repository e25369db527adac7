#pragma once

#include "backend/grid.h"

namespace lx::cpu {

/// Copies a patch of a stored array into its block, from each of the chunks that it lies in.
void fetch_from_chunks(const StoredOperand& stored, const Patch& patch);

/// `Grid::in_place` for a stored array: a tile that lies within one chunk of the grid's batch.
std::optional<Block> in_held_chunk(const Grid& grid, const Tile& tile);

}  // namespace lx::cpu
