#pragma once

#include <optional>

#include "ops/operators.h"

namespace lx::ops {

/// A sum in float64 of parts of any dtype.
class RunningSum {
 public:
  void add(const Array& part) {
    if (!total_) total_ = zeros(part.shape(), DType::float64, Order::row_major, part.device(), {});
    ops::add(*total_, part, total_);
  }
  bool is_empty() const { return !total_; }
  const Array& operator*() const { return total_.value(); }  // NOLINT(*-unchecked-optional-access)

 private:
  std::optional<Array> total_;
};

}  // namespace lx::ops
