// For work that cannot follow the chunks of a stored array, but reads it in row-major order. A
// whole row of chunks must then stay decoded for each reader, or they would be decoded again and
// again.
#pragma once

#include <cstdint>

#include "array/views.h"

namespace lx {

bool can_read_in_order(const Array& x);
/// Says how much memory that would take.
[[noreturn]] void refuse_to_read_in_order(const Array& x);
/// x, or else a copy of it.
Array readable_in_order(const Array& x);
inline Lines readable_in_order(const Lines& x) { return {readable_in_order(x.array), x.depth}; }

/// How many of x's elements a row of chunks has.
int64_t band_elements(const Array& x);

/// x, or if it reads chunks a copy of it that repeats what it repeats.
Array copied_from_chunks(const Array& x);

}  // namespace lx
