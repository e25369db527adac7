// Work that takes several operators goes block by block, so that its temporaries stay small.
#pragma once

#include "library.h"

namespace longaxis {

/// In elements.
lx_dim_t block_size();

/// Part of an array. It keeps all of the axes that it does not name.
struct Box {
  Dims starts;
  Dims counts;
};

lx_array part_of(lx_array x, const Box& box);

/// Cuts a shape into boxes of some extents, and visits each in a scope.
void for_each_box(const Dims& shape, const Dims& extents, const char* name,
                  FunctionRef<void(const Box&)> visit);

/// Visits the blocks of x in the order of its storage, each in a scope, until `test` is true.
bool any_block(lx_array x, const char* name, FunctionRef<bool(const Box&)> test);
void for_each_block(lx_array x, const char* name, FunctionRef<void(const Box&)> visit);

/// One array or two. An axis of the second may be 1 where the first's is not, or the reverse.
struct Operands {
  explicit Operands(const Typed& x) : a(x), b(x), shape(shape_of(x.handle)), is_pair(false) {}
  Operands(const Typed& a, const Typed& b, const Dims& shape) : a(a), b(b), shape(shape) {}

  Typed a;
  Typed b;
  Dims shape;
  bool is_pair = true;
  /// For blocks, their part of the result. Computing into it saves a temporary and a pass.
  lx_array out = nullptr;
};

/// A new array, each block of which is `compute` of the same block of the operands. It is laid out
/// like the first operand that repeats nothing. Tracked operands are taken whole.
Typed map_blocks(const Operands& operands, const Type& type, const char* name,
                 FunctionRef<lx_array(const Operands&)> compute);

}  // namespace longaxis
