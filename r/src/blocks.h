// Work that the library cannot defer goes block by block, so that its temporaries stay small.
#pragma once

#include "expressions.h"

namespace longaxis {

/// In elements.
lx_dim_t block_size();

/// Part of an array. It keeps all of the axes that it does not name.
struct Box {
  Dims starts;
  Dims counts;
};

lx_array part_of(lx_array x, const Box& box);

/// Visits the blocks of x in the order of its storage, each in a scope, until `test` is true.
bool any_block(lx_array x, const char* name, FunctionRef<bool(const Box&)> test);
void for_each_block(lx_array x, const char* name, FunctionRef<void(const Box&)> visit);

/// A new array, each block of which is `compute` of the same block of the operands. It is laid out
/// like the first operand that repeats nothing. Tracked operands are taken whole.
Typed map_blocks(const Operands& operands, const Type& type, const char* name,
                 FunctionRef<lx_array(const Operands&)> compute);

}  // namespace longaxis
