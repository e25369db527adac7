#pragma once

#include "backend/grid.h"

namespace lx::cpu {

/// Copies a patch of a stored array into its block, from each of the chunks that it lies in.
void fetch_from_chunks(const StoredOperand& stored, const Patch& patch);

}  // namespace lx::cpu
