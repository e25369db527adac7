// When a deferred result is stored although nothing needs its address: if it is computed again and
// again, or if it alone keeps a larger input alive (`reclaim_memory` in runtime/memory.h).
#pragma once

#include "array/array.h"

namespace lx {

class Deferred;

/// For a call that is about to compute all of x this many times. It stores those results within x
/// whose repeats have cost more than deferring them has saved.
void expect_reads(const Array& x, double times = 1);

/// For a call that wants x in memory. A small part of a result is left to be computed, and what
/// reads chunks to the primitives, which copy no more of it than they need.
void expect_random_reads(const Array& x);

/// Whether storing the result that x views would leave most of the budget.
bool fits_in_memory(const Array& x);

/// As work that counts towards the progress of the call, which that of `Storage::store` does not.
void store_now(Deferred& result);
/// Leaves a deferred x one step from memory.
void store_operands(const Array& x);
/// False if it does not fit, another thread is at it, or an input cannot be read.
bool store_if_it_fits(Deferred& result);

/// What `reclaim_memory` does for the host, for one device or with none for all.
void reclaim_memory_of(std::optional<Device> device);

}  // namespace lx
