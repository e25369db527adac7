#pragma once

#include <cstdint>
#include <optional>

#include "array/array.h"

namespace lx::grad {

/// The gradients that reach one array.
class Accumulator {
 public:
  /// Adds in the memory of either, if nothing else uses that.
  void add(Array g);
  /// None if nothing was added.
  std::optional<Array> total(DType dtype) const;

 private:
  std::optional<Array> total_;
  int64_t terms_ = 0;
};

}  // namespace lx::grad
