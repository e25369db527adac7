#pragma once

#include "array/array.h"

namespace lx {

/// An operand, and the dtype that the operation sees it in. Two operands of arithmetic or of a
/// comparison are seen in the same one, or compared as int64 and uint64.
struct MapInput {
  Array array;
  DType as;
};

}  // namespace lx
