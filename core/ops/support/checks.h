// Checks of arguments that several families share. `name` is the argument's.
#pragma once

#include <cstdint>

#include "array/array.h"
#include "array/integers.h"

namespace lx::ops {

void check_count(int64_t count, const char* name);
void check_counts(const Dims& counts, const char* name);

/// For the extent of a result, worked out in a type that cannot overflow.
int64_t checked_extent(int128 extent);

void check_is_vector(const Array& x, const char* name);
void check_has_matrices(const Array& x);
void check_shaped_like(const Array& x, const Array& other, const char* name);

/// An empty list is often a float array by default, so an array without elements passes.
void check_holds_integers(const Array& x, const char* name);

}  // namespace lx::ops
