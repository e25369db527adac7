// Results that take several elementwise operators. The library defers those, so that whoever reads
// the result computes it in one pass.
#pragma once

#include "library.h"

namespace longaxis {

/// One array or two. An axis of the second may be 1 where the first's is not, or the reverse.
struct Operands {
  explicit Operands(const Typed& x) : a(x), b(x), shape(shape_of(x.handle)), is_pair(false) {}
  Operands(const Typed& a, const Typed& b, const Dims& shape) : a(a), b(b), shape(shape) {}

  Typed a;
  Typed b;
  Dims shape;
  bool is_pair = true;
};

/// For an expression of x that is read before R goes on, and so may be deferred whoever else can
/// write to x.
Typed read_at_once(const Typed& x);

/// A new array of `compute()`, which may first have other views put in `operands`. If others can
/// write to one, the result is stored now, in one pass.
Typed map_elements(std::initializer_list<Typed*> operands, const Dims& shape, const Type& type,
                   FunctionRef<lx_array()> compute);
Typed map_elements(Operands operands, const Type& type,
                   FunctionRef<lx_array(const Operands&)> compute);

}  // namespace longaxis
