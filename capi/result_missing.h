// Which missing-value code an operator's results have. The table's key `moves` chooses the call.
#pragma once

#include <span>
#include <utility>

#include "array/array.h"

namespace lx::capi {

/// A result may be an operand, or `out`, and so have a code that says nothing of its new elements.
inline void drop_missing(std::span<Array> results) {
  for (Array& result : results) result.missing.reset();
}

/// For results that are all parts of x.
inline void pass_missing(const Array& x, std::span<Array> results) {
  for (Array& result : results) result.missing = x.missing;
}

/// With a result for each input.
inline void pass_missing(std::span<const Array> inputs, std::span<Array> results) {
  for (size_t i = 0; i < results.size(); ++i) results[i].missing = inputs[i].missing;
}

/// The code of all the parts that have elements, if they agree and none was converted.
inline void join_missing(std::span<const Array> parts, Array& result) {
  result.missing.reset();
  for (bool is_first = true; const Array& part : parts) {
    if (part.size() == 0) continue;
    if (std::exchange(is_first, false)) result.missing = part.missing;
    if (part.dtype() != result.dtype() || part.missing != result.missing) result.missing.reset();
  }
}

}  // namespace lx::capi
