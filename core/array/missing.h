#pragma once

#include "array/dtype.h"
#include "array/scalar.h"

namespace lx {

/// The integer that stands for a missing value among an array's elements.
struct MissingCode {
  /// Refuses a dtype that is no integer, or that cannot hold the code.
  MissingCode(const Scalar& given, bool is_logical, DType dtype);

  friend bool operator==(const MissingCode& a, const MissingCode& b) {
    return a.code.value() == b.code.value() && a.logical == b.logical;
  }

  /// As an element reads: unsigned for uint64 alone.
  Scalar code;
  /// Whether the other elements are truth values, since bool has no room for a code.
  bool logical;
};

}  // namespace lx
