// Converts elements without changing their values, between arrays and to and from R's memory.
#pragma once

#include "missing.h"

namespace longaxis {

/// x in the dtype of `type`, with its NA. A value that would change is an error, except
/// that a float dtype rounds.
lx_array converted(const Typed& x, const Type& type, const char* name);

/// The same, into an array of its shape.
void convert_into(const Typed& target, const Typed& x, const char* name);

/// Whether no element, missing ones aside, is further from 0 than `limit`.
bool lies_within(const Typed& x, int64_t limit);

/// Fails if a double would round an element.
void check_exact(const Typed& x);

/// A new array of an R vector, with the shape of its dim.
Typed from_vector(SEXP values, const Type& type, const char* name);

/// An array of any value that base R could compute with.
Typed as_operand(SEXP value, const char* name);

/// Writes the elements by column into the memory of an R vector.
void read_into(void* memory, const Typed& x, RType r_type);

/// The elements by column, as the vector that they come back as.
SEXP to_vector(const Typed& x, RType r_type);

}  // namespace longaxis
