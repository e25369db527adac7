// Missing data: NaN in a float dtype, and the array's code in an integer one.
#pragma once

#include "blocks.h"

namespace longaxis {

/// Whether its type has a way to say so.
inline bool may_be_missing(const Type& type) { return type.is_coded() || is_float(type.dtype); }

lx_array missing_mask(const Typed& x);
bool any_missing(const Typed& x);
lx_dim_t missing_count(const Typed& x);

/// What a reduction skips. A code is never a number, so it goes even where NA stays.
Named skipped(const Type& type, bool na_rm);

/// To R, NA is a NaN with a certain payload, and "NaN" means the others.
lx_array nan_mask(const Typed& block);
lx_dim_t nan_count(const Typed& x);

/// Whether each line along some axes has a missing element.
lx_array lines_with_missing(const Typed& x, const Dims& axes);

inline bool any_missing(const Operands& operands) {
  return any_missing(operands.a) || any_missing(operands.b);
}

/// For operands of which at least one may be missing.
lx_array either_missing(const Operands& operands);

/// The values in the dtype of `type`, and its NA where `absent` is true.
lx_array with_na(lx_array values, lx_array absent, const Type& type);

}  // namespace longaxis
