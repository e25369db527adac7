#pragma once

#include <cstdint>

#include "array/array.h"

namespace lx::ops {

/// What an array holds, and how often.
struct Tally {
  /// The distinct numbers in rising order, with +0 for both zeros.
  Array values;
  /// Unspecified unless they were asked for.
  Array counts;
  int64_t nans = 0;
};

/// Needs a sorted copy of x only if its distinct numbers are too many for a slab.
Tally tally(const Array& x, bool with_counts);

/// True at each element of a vector, which has some, that differs from the one before.
Array run_starts(const Array& sorted);

/// Whether x has so many elements, of so few bits, that it is better to treat each pattern once.
bool repeats_patterns(const Array& x);

/// The same memory, as another dtype of the same width.
Array reinterpreted(const Array& x, DType dtype);

}  // namespace lx::ops
