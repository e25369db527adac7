// The C++ forms of the operator table's argument types.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "array/array.h"
#include "array/scalar.h"

namespace lx {

using Operand = std::variant<Array, Scalar>;

/// start:stop:step, as in Python.
struct Range {
  std::optional<int64_t> start;
  std::optional<int64_t> stop;
  std::optional<int64_t> step;
};

struct NewAxis {};
struct Ellipsis {};

using Subscript = std::variant<int64_t, Range, NewAxis, Ellipsis>;
using Positions = std::variant<int64_t, Range, Array>;

}  // namespace lx
