#pragma once

#include <cstdint>

namespace lx {

enum class MapOp : uint8_t {
  add,
  subtract,
  multiply,
  divide,
  equal,
  not_equal,
  less,
  less_equal,
  where,
};

}  // namespace lx
