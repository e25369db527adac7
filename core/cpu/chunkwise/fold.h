#pragma once

#include "cpu/fold.h"

namespace lx::cpu {

/// `reduce_lines` for lines that read chunks.
void reduce_by_boxes(const ReducePlan& plan, const Lines& x, const Array& out);

}  // namespace lx::cpu
